#include "route/children.h"

#include "base/elf.h"
#include "base/file.h"
#include "base/path.h"
#include "base/shell.h"
#include "base/system.h"
#include "route/leaks.h"
#include "route/local.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

// The helper under proot looks for a path that starts with this, and so writes into proot's log
// whether any process is left, and the program's status.
#define ENDING "/bringup-program-ended/"

enum { SCRIPT_LIMIT = 64 << 10 };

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

// proot cuts the emulator's command at spaces, so a value with one goes through the environment.
// No other does, since a program may clear the environment of its child.
static const char *emulator_for_proot(Arena *arena, const Workspace *workspace, Strings *variables,
                                      Error *error)
{
    Strings words = shell_argv(arena, workspace_get(arena, workspace, KEY_EMULATOR)),
            kept = {.arena = arena};
    // proot starts no script's interpreter, and in a sysroot the script's own commands would need it.
    const char *path = path_find_program(arena, words.items[0], NULL);
    const char *text = path ? file_read(arena, path, SCRIPT_LIMIT, NULL, &(Error){0}) : NULL;
    if (text && starts_with(text, "#!")) {
        if (*workspace_get(arena, workspace, KEY_OWN_SYSROOT) || strchr(path, ' ')) {
            error_set(
                error,
                "the program starts others, which proot cannot follow here since %s is a script; "
                "use a qemu that is not, or --route vm",
                path);
            return NULL;
        }
        strings_add(&kept, trim(first_line(arena, text + strlen("#!"))));
        words.items[0] = path;
    }
    for (size_t i = 0; i < words.count; i++)
        if (equal(words.items[i], "-L") && i + 1 < words.count && strchr(words.items[i + 1], ' '))
            strings_add(variables, format(arena, "QEMU_LD_PREFIX=%s", words.items[++i]));
        else
            strings_add(&kept, words.items[i]);
    const char *plugin = local_plugin_options(arena, workspace);
    if (plugin && strchr(plugin, ' '))
        strings_add(variables, format(arena, "QEMU_PLUGIN=%s", plugin));
    else if (plugin)
        strings_add_all(&kept, WORDS("-plugin", format(arena, "%s,children=1", plugin)));
    return strings_join(arena, &kept, " ");
}

// A runtime's sysroot has a shell and the basic commands, which then stand in for this machine's.
static void bind_commands(Arena *arena, LeakCheck *check, Strings *argv)
{
    for (const char *const *folder = WORDS("/usr/bin", "/bin"); *check->sysroot && *folder;
         folder++) {
        const char *own = path_real(arena, format(arena, "%s%s", check->sysroot, *folder));
        if (!own)
            continue;
        strings_add_all(argv, WORDS("-b", format(arena, "%s:%s!", own, *folder)));
        strings_add(&check->allowed, *folder);
    }
}

// proot lasts as long as any daemon, so it must hold none of the program's streams open.
static pid_t start_proot(const Command *command, FILE **log, Error *error)
{
    int channel[2], ends[2];
    if (!open_pipe(ends, error) || socketpair(AF_UNIX, SOCK_STREAM, 0, channel) != 0)
        return -1;
    for (int stream = 0; stream < 3; stream++)
        descriptor_send(channel[0], stream);
    close(channel[0]);
    fcntl(channel[1], F_SETFD, FD_CLOEXEC);
    pid_t proot = process_start(command, (int[]){channel[1], -1, ends[1]}, error);
    close(channel[1]);
    close(ends[1]);
    *log = fdopen(ends[0], "r");
    return proot;
}

// Up to the line that tells of the program's end, whose two numbers it returns. NULL if none does.
static const char *read_to_ending(Arena *arena, FILE *log, LeakCheck *check)
{
    char *line = NULL;
    const char *ending = NULL;
    for (size_t room = 0; !ending && getline(&line, &room, log) > 0;) {
        if (check)
            leaks_read_proot(check, line);
        ending = strstr(line, " + \"" ENDING);
    }
    ending = ending ? copy(arena, strstr(ending, ENDING) + strlen(ENDING)) : NULL;
    free(line);
    return ending;
}

bool children_follow(Arena *arena, const Workspace *workspace, const Strings *program,
                     Outcome *outcome, Error *error)
{
    LeakCheck leaks = leaks_begin(arena, workspace);
    LeakCheck *check = leaks_are_checked(arena, workspace) ? &leaks : NULL;
    Strings argv = {.arena = arena}, variables = {.arena = arena};
    const char *emulator = emulator_for_proot(arena, workspace, &variables, error);
    if (!emulator)
        return false;
    strings_add_all(&argv, WORDS("proot", "-v", check ? "3" : "2", "-q", emulator));
    // Run by root, proot would otherwise make /etc/ld.so.preload and /host-rootfs on this machine.
    strings_add(&variables, "PROOT_DONT_POLLUTE_ROOTFS=1");
    bind_commands(arena, &leaks, &argv);
    const char *own = format(arena, "/host-rootfs%s", workspace_get(arena, workspace, KEY_BRINGUP));
    strings_add_all(&argv, WORDS(own, "helper", "wait"));
    strings_add_all(&argv, program->items);
    Command command = {.argv = argv.items,
                       .attached = true,
                       .environment = environment_with(arena, NULL, variables.items).items};
    FILE *log;
    pid_t proot = start_proot(&command, &log, error);
    const char *ending = proot > 0 && log ? read_to_ending(arena, log, check) : NULL;
    if (!ending)
        return fail(error, "proot could not run the program, which starts others; it needs ptrace");
    bool has_daemons = *ending == '1';
    if (has_daemons && fork() == 0) {
        for (int stream = 0; stream < 3; stream++)
            close(stream);
        while (read_to_ending(arena, log, check))
            continue;
        _exit(0);
    }
    // proot removes its temporary files as it ends.
    if (!has_daemons)
        read_to_ending(arena, log, NULL);
    fclose(log);
    long code = strtol(ending + 1, NULL, 10);
    *outcome = (Outcome){code < 0 ? SIGNALLED : EXITED, (int)labs(code), .output = ""};
    return true;
}

void children_wait(Arena *arena, const char *const *argv)
{
    // One that cannot be started has that status, as under a shell.
    Outcome outcome = {.code = 127};
    int streams[3];
    for (int i = 0; i < 3; i++)
        streams[i] = descriptor_receive(STDIN_FILENO);
    for (int i = 0; i < 3; i++)
        dup2(streams[i], i);
    // proot only pretends to change folder, and does not translate the paths of calls that it does not know.
    system_hide_newer_path_calls();
    system_adopt_orphans();
    process_run(arena, &(Command){.argv = argv, .attached = true, .share_streams = true}, &outcome,
                &(Error){0});
    pid_t orphan;
    while ((orphan = waitpid(-1, NULL, WNOHANG)) > 0)
        continue;
    path_exists(format(arena, ENDING "%d %d", orphan == 0,
                       outcome.ending == SIGNALLED ? -outcome.code : outcome.code));
}
