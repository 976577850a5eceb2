#include "debug/stand_in.h"

#include "base/file.h"
#include "base/path.h"
#include "base/process.h"
#include "base/shell.h"

#include <stdlib.h>
#include <string.h>

enum { PATIENCE = 30, NOTES_LIMIT = 16 << 20 };

typedef struct {
    unsigned long address, size;
    const char *path;
    int number;
} Module;

static const char *commands_path(Arena *arena, const Workspace *workspace)
{
    return path_join(arena, workspace->folder, "module.gdb");
}

void stand_in_watch_modules(Arena *arena, const Workspace *workspace, const char *name,
                            Text *script)
{
    text_format(script,
                "break stand_in_module_loaded\ncommands\nsilent\nshell %s %s\nsource %s\n"
                "continue\nend\n",
                workspace_helper(arena, workspace, "symbols"), shell_quote(arena, name),
                commands_path(arena, workspace));
}

// The loader notes each as "module ADDRESS SIZE PATH".
static Module latest_module(Arena *arena, const Workspace *workspace)
{
    Module module = {0};
    char *cursor = file_read(arena, workspace->notes, NOTES_LIMIT, NULL, &(Error){0}), *at;
    for (const char *line; cursor && (line = next_line(&cursor));)
        if (starts_with(line, "module ")) {
            module.address = strtoul(line + strlen("module "), &at, 16);
            module.size = strtoul(at, &at, 16);
            module.path = skip_space(at);
            module.number++;
        }
    return module;
}

// A function ends at the zero word that starts its traceback table.
static void add_breakpoint(Text *commands, unsigned long address, unsigned long room)
{
    text_format(commands,
                "if !$reached\nset $start = %#lx\nset $size = 0\n"
                "while $size < %lu && *(int *)($start + $size)\nset $size = $size + 4\nend\n"
                "tbreak *$start if $reached = 1\nend\n",
                address, room);
}

// llvm-nm has "00000040 T .main" for a function's code, in order of address.
static void add_functions(char *symbols, const Module *module, const char *name, Text *assembly,
                          Text *commands)
{
    text_add(assembly, ".section .image, \"ax\", @nobits\n");
    for (char *line, *rest; (line = next_line(&symbols));) {
        unsigned long offset = strtoul(line, &rest, 16);
        if ((!starts_with(rest, " T .") && !starts_with(rest, " t .") &&
             !starts_with(rest, " W .")) ||
            offset >= module->size)
            continue;
        const char *function = rest + strlen(" T .");
        if (!*function || equal(function, "text") || strpbrk(function, "\"\\"))
            continue;
        text_format(assembly, ".org %lu\n.type \"%s\", @function\n\"%s\":\n", offset, function,
                    function);
        if (equal(function, name))
            add_breakpoint(commands, module->address + offset, module->size - offset);
    }
    text_format(assembly, ".org %lu\n", module->size);
}

bool stand_in_describe_module(Arena *arena, const Workspace *workspace, const char *name,
                              Error *error)
{
    Module module = latest_module(arena, workspace);
    Text assembly = {.arena = arena}, commands = assembly;
    const char *source = path_join(arena, workspace->folder, "module.s"),
               *object = format(arena, "%s/module-%d.o", workspace->folder, module.number);
    const char *symbols =
        module.path ? process_output(arena, WORDS("llvm-nm", "-n", module.path), PATIENCE) : NULL;
    if (!symbols)
        return fail(error, "llvm-nm cannot read the module that the stand-in has loaded");
    text_format(&commands, "pipe add-symbol-file \"%s\" -s .image %#lx | cat >/dev/null\n", object,
                module.address);
    add_functions(copy(arena, symbols), &module, name, &assembly, &commands);
    Command assemble = {
        .argv = WORDS("llvm-mc", "-triple=powerpc", "-filetype=obj", source, "-o", object),
        .seconds = PATIENCE};
    if (!file_write(source, assembly.bytes, assembly.size, error))
        return false;
    if (!process_check(arena, &assemble, error))
        return false;
    return file_write(commands_path(arena, workspace), commands.bytes, commands.size, error);
}
