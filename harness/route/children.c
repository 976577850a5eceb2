#include "route/children.h"

#include "base/elf.h"
#include "base/file.h"
#include "base/path.h"
#include "base/shell.h"
#include "base/system.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// proot leaves such programs to this machine's own loader, with no emulator.
static bool runs_on_this_cpu(Arena *arena, const Workspace *workspace)
{
    const char *cpu = workspace_get(arena, workspace, KEY_CPU);
    const char *own = workspace_get(arena, workspace, KEY_HOST_CPU);
    return equal(cpu, own) || (equal(cpu, "i386") && equal(own, "x86_64"));
}

bool children_can_be_followed(Arena *arena, const Workspace *workspace)
{
    return !workspace->route->has_own_loader && workspace->mode.kind == MODE_PLAIN &&
           !runs_on_this_cpu(arena, workspace) &&
           path_find_program(arena, "proot", workspace_get(arena, workspace, KEY_PATH));
}

bool children_are_likely(Arena *arena, const char *program)
{
    ElfSymbols symbols = elf_symbols_at(arena, program);
    for (EACH(const ElfSymbol, symbol, symbols.items, symbols.count))
        if (!symbol->defined && starts_with_any(symbol->name, WORDS("execl", "execv", "posix_spawn",
                                                                    "system", "popen")))
            return true;
    return false;
}

// proot cuts the emulator's command at spaces, so a sysroot with one goes through the environment.
// No other does, since a program may clear the environment of its child.
static const char *emulator_for_proot(Arena *arena, const Workspace *workspace, Strings *variables)
{
    Strings words = shell_argv(arena, workspace_get(arena, workspace, KEY_EMULATOR)),
            kept = {.arena = arena};
    for (size_t i = 0; i < words.count; i++)
        if (equal(words.items[i], "-L") && i + 1 < words.count && strchr(words.items[i + 1], ' '))
            strings_add(variables, format(arena, "QEMU_LD_PREFIX=%s", words.items[++i]));
        else
            strings_add(&kept, words.items[i]);
    return strings_join(arena, &kept, " ");
}

// A runtime's sysroot has a shell and the basic commands, which then stand in for this machine's.
static void bind_commands(Arena *arena, const char *sysroot, Strings *argv)
{
    for (const char *const *folder = WORDS("/usr/bin", "/bin"); *sysroot && *folder; folder++) {
        const char *own = path_real(arena, format(arena, "%s%s", sysroot, *folder));
        if (own)
            strings_add_all(argv, WORDS("-b", format(arena, "%s:%s!", own, *folder)));
    }
}

bool children_follow(Arena *arena, const Workspace *workspace, const Launch *launch,
                     Command command, Outcome *outcome, Error *error)
{
    const char *file = format(arena, "%s/ending.%ld", workspace->folder, (long)getpid());
    const char *sysroot = workspace_get(arena, workspace, KEY_OWN_SYSROOT);
    Strings argv = {.arena = arena}, variables = {.arena = arena};
    strings_add_all(
        &argv, WORDS("proot", "-v", "-1", "-q", emulator_for_proot(arena, workspace, &variables)));
    // Run by root, proot would otherwise make /etc/ld.so.preload and /host-rootfs on this machine.
    strings_add(&variables, "PROOT_DONT_POLLUTE_ROOTFS=1");
    bind_commands(arena, sysroot, &argv);
    strings_add_all(&argv,
                    WORDS(workspace_get(arena, workspace, KEY_BRINGUP), "helper", "wait", file));
    strings_add_all(&argv, launch->argv.items);
    command.argv = argv.items;
    command.environment = environment_with(arena, command.environment, variables.items).items;
    if (!process_run(arena, &command, outcome, error))
        return false;
    const char *ending = file_read(arena, file, 100, NULL, &(Error){0});
    unlink(file);
    if (outcome->ending != EXITED)
        return true;
    if (!ending)
        return fail(error, "proot could not run the program, which starts others; it needs ptrace");
    long code = strtol(ending, NULL, 10);
    outcome->ending = code < 0 ? SIGNALLED : EXITED;
    outcome->code = (int)labs(code);
    return true;
}

bool children_wait(Arena *arena, const char *file, const char *const *argv, Error *error)
{
    Outcome outcome = {.code = 127};
    // proot only pretends to change folder, and does not translate the paths of calls that it does not know.
    system_hide_newer_path_calls();
    // One that cannot be started has that status, as under a shell.
    process_run(arena, &(Command){.argv = argv, .attached = true, .share_streams = true}, &outcome,
                error);
    const char *ending =
        format(arena, "%d", outcome.ending == SIGNALLED ? -outcome.code : outcome.code);
    return file_write(file, ending, strlen(ending), error);
}
