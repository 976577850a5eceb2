// Runs a WASI command under a JavaScript engine, and sees to it that the compiler which was asked for
// is the one that ran. An engine may hand a function to its other compiler without a word.
//
// `engine` has bytes, words (the program's name first), write(text), exit(status), note(line), tier (the
// name of that compiler), and tierOf(function), which is null for one that was never compiled.
'use strict';

// A module whose one function has a local of type v128.
const WITH_VECTORS = [0, 97, 115, 109, 1, 0, 0, 0, 1, 4, 1, 96, 0, 0, 3, 2, 1, 0, 10, 6, 1, 4, 1, 1, 123, 11];
const BAD_DESCRIPTOR = 8;

function latin1(bytes) {
    let text = '';
    for (let at = 0; at < bytes.length; at += 4096)
        text += String.fromCharCode(...bytes.subarray(at, at + 4096));
    return text;
}

// A sweep's batch says in its data how many programs it has, and each is refused in turn.
function refuse(engine, why) {
    const batch = /programs: (\d+);/.exec(latin1(engine.bytes));
    if (!batch)
        engine.note(`unsupported ${why}\n`);
    for (let number = Number(engine.words[1] || 0); batch && number < Number(batch[1]); number++)
        engine.write(`begin ${number}\nunsupported ${why}\n`);
    engine.exit(0);
}

// The module, with one more export for each function of its own, since only exports can be asked about.
function exportingAll(bytes, imported) {
    const FUNCTIONS = 3, EXPORTS = 7;
    const spell = value => value < 128 ? [value] : [value % 128 + 128, ...spell(Math.floor(value / 128))];
    let at = 8, count = 0;
    const take = () => bytes[at] < 128 ? bytes[at++] : bytes[at++] - 128 + 128 * take();
    while (at < bytes.length) {
        const start = at, section = take(), size = take(), end = at + size;
        if (section === FUNCTIONS)
            count = take();
        if (section === EXPORTS) {
            const body = [...spell(take() + count), ...bytes.subarray(at, end)];
            for (let index = imported; index < imported + count; index++) {
                const name = Array.from(`function number ${index}`, letter => letter.charCodeAt(0));
                body.push(name.length, ...name, 0, ...spell(index));
            }
            return Uint8Array.from([...bytes.subarray(0, start), EXPORTS, ...spell(body.length), ...body, ...bytes.subarray(end)]);
        }
        at = end;
    }
    return bytes;
}

function compile(engine, bytes) {
    try {
        return new WebAssembly.Module(bytes);
    } catch (error) {
        if (/simd|v128|[sv]128|bad type/i.test(error.message) && !WebAssembly.validate(new Uint8Array(WITH_VECTORS)))
            refuse(engine, 'the engine has no vectors on this CPU');
        throw error;
    }
}

// Why these exports show nothing about the compiler; or null.
function doubt(engine, exports, names) {
    const tiers = names.map(name => engine.tierOf(exports[name]));
    const other = tiers.findIndex(tier => tier && tier !== engine.tier);
    if (other >= 0)
        return `${names[other]} was compiled by ${tiers[other]}, not by ${engine.tier}`;
    return tiers.includes(engine.tier) ? null : `${engine.tier} compiled none of it`;
}

function wasi(engine, memory, end) {
    const put = (address, value) => new DataView(memory().buffer).setUint32(address, value, true);
    const get = address => new DataView(memory().buffer).getUint32(address, true);
    return {
        args_sizes_get(count, size) {
            put(count, engine.words.length);
            put(size, engine.words.join(' ').length + 1);
            return 0;
        },
        args_get(pointers, at) {
            engine.words.forEach((word, index) => {
                put(pointers + 4 * index, at);
                new Uint8Array(memory().buffer).set([...word + '\0'].map(letter => letter.charCodeAt(0)), at);
                at += word.length + 1;
            });
            return 0;
        },
        fd_write(file, pieces, count, written) {
            if (file !== 1 && file !== 2)
                return BAD_DESCRIPTOR;
            let text = '';
            for (let i = 0; i < count; i++)
                text += latin1(new Uint8Array(memory().buffer, get(pieces + 8 * i), get(pieces + 8 * i + 4)));
            engine.write(text, file);
            put(written, text.length);
            return 0;
        },
        sched_yield: () => new Array(40).fill(0.5).reduce((sum, each) => sum * each + 1) * 0,
        proc_exit: end,
    };
}

// The result of a call, and whether it trapped.
function guarded(callee, ...operands) {
    try {
        return [callee(...operands), 0];
    } catch (error) {
        if (error instanceof WebAssembly.RuntimeError)
            return [0n, 1];
        throw error;
    }
}

globalThis.runCommand = engine => {
    let module = compile(engine, engine.bytes);
    const imports = WebAssembly.Module.imports(module), isBatch = imports.some(each => each.module === 'bringup');
    if (!isBatch)
        module = compile(engine, exportingAll(engine.bytes, imports.filter(each => each.kind === 'function').length));
    const names = WebAssembly.Module.exports(module).filter(each => each.kind === 'function').map(each => each.name);
    let exports;
    const judge = () => {
        const why = isBatch || !exports ? null : doubt(engine, exports, names);
        if (why)
            engine.note(`unsupported ${why}\n`);
    };
    const ended = number => {
        const why = doubt(engine, exports, names.filter(name => name === `F${number}` || name.startsWith(`F${number}_`)));
        if (why)
            engine.write(`unsupported ${why}\n`);
    };
    // A failure stands, whichever compiler ran. Not every shell can exit with more than 127.
    const end = status => {
        if (!status)
            judge();
        engine.exit(status >>> 0 > 127 ? 1 : status);
    };
    exports = new WebAssembly.Instance(module, {
        wasi_snapshot_preview1: wasi(engine, () => exports.memory, end),
        bringup: {attempt: (number, row) => guarded(exports.row, number, row), guarded, ended},
    }).exports;
    exports._start();
    judge();
};
