// usage: js --wasm-compiler=NAME -f host.js spidermonkey.js MODULE [ARGUMENT...]
// The shell compiles a whole module with the compilers that are on, and says which those are.
'use strict';

const mode = wasmCompileMode();

// The shell prints characters, and not bytes.
const decoded = bytes => bytes.replace(/[\xc2-\xf4][\x80-\xbf]+/g, each => decodeURIComponent(escape(each)));

runCommand({
    bytes: os.file.readFile(scriptArgs[0], 'binary'),
    words: scriptArgs,
    write: (text, file) => file === 2 ? printErr(decoded(text).trimEnd()) : putstr(decoded(text)),
    exit: quit,
    note(line) {
        os.file.writeTypedArrayToFile(os.getenv('BRINGUP_NOTES'), Uint8Array.from(line, letter => letter.charCodeAt(0)));
    },
    tier: mode.includes('+') || mode === 'none' ? 'one compiler' : mode,
    tierOf: () => mode,
});
