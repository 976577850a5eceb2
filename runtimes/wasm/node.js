// usage: node --allow-natives-syntax --require host.js node.js MODULE [ARGUMENT...]
'use strict';
const fs = require('fs');

// Node 18 has tail calls only on request.
if (parseInt(process.versions.node) < 20)
    require('v8').setFlagsFromString('--experimental-wasm-return-call');

function write(text, file = 1) {
    const bytes = Buffer.from(text, 'latin1');
    for (let at = 0; at < bytes.length;)
        try {
            at += fs.writeSync(file, bytes, at);
        } catch (error) {
            if (error.code !== 'EAGAIN')
                throw error;
        }
}

runCommand({
    bytes: fs.readFileSync(process.argv[2]),
    words: process.argv.slice(2).map(word => Buffer.from(word).toString('latin1')),
    write,
    exit: status => process.exit(status),
    note: line => fs.appendFileSync(process.env.BRINGUP_NOTES || '/dev/stderr', line),
    tier: process.execArgv.includes('--no-liftoff') ? 'TurboFan' : 'Liftoff',
    tierOf: new Function('f', 'return %IsLiftoffFunction(f) ? "Liftoff" : %IsTurboFanFunction(f) ? "TurboFan" : null'),
});
