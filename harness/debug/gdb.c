#include "debug/gdb.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/folder.h"
#include "base/path.h"
#include "base/shell.h"
#include "base/system.h"
#include "base/wait.h"
#include "route/local.h"

#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

enum { STUB_PATIENCE = 20 };

// `wanted` has all of this process's variables, and those that the route has put in.
static Strings in_surroundings(Arena *arena, const char *const *wanted, const Launch *launch,
                               const Surroundings *surroundings)
{
    Strings own = environment_with(arena, NULL, NULL), added = {.arena = arena};
    for (; *wanted; wanted++)
        if (!surroundings || !strings_have(&own, *wanted) ||
            strings_have(&launch->environment, *wanted))
            strings_add(&added, *wanted);
    return environment_with(arena, surroundings ? surroundings->environment.items : NULL,
                            added.items);
}

static int open_input(const Surroundings *surroundings)
{
    if (surroundings)
        return open(surroundings->input, O_RDONLY | O_CLOEXEC);
    return isatty(STDIN_FILENO) ? -1 : fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 3);
}

static bool start_stub(Arena *arena, const Workspace *workspace, const Launch *launch,
                       const Surroundings *surroundings, int output, Gdb *gdb, Error *error)
{
    const char *socket = path_join(arena, gdb->folder, "stub");
    Command command = local_command(arena, workspace, launch);
    Strings environment = in_surroundings(arena, command.environment, launch, surroundings);
    command.environment =
        environment_with(arena, environment.items, WORDS(format(arena, "QEMU_GDB=%s", socket)))
            .items;
    // Ctrl-C is for gdb, which passes it on in its own way.
    command.attached = false;
    int input = open_input(surroundings);
    gdb->stub = process_start(&command,
                              (int[]){input, output, surroundings ? output : STDERR_FILENO}, error);
    close_descriptor(&input);
    double deadline = clock_now() + STUB_PATIENCE;
    for (; gdb->stub > 0 && !path_exists(socket); clock_sleep(0.002))
        if (clock_now() > deadline || child_has_ended(gdb->stub))
            return fail(error, "the emulator did not start %s", launch->argv.items[0]);
    if (*workspace_get(arena, workspace, KEY_SYSROOT))
        text_format(&gdb->script, "set sysroot %s\nset debug-file-directory %s/usr/lib/debug\n",
                    workspace_get(arena, workspace, KEY_SYSROOT),
                    workspace_get(arena, workspace, KEY_SYSROOT));
    // qemu opens a path outside the sysroot as it is, and gdb would look only inside.
    Strings folders =
        split(arena,
              environment_get(launch->environment.count ? launch->environment.items : WORDS("="),
                              "LD_LIBRARY_PATH"),
              ":");
    strings_add_all(&folders, WORDS(".", path_folder(arena, launch->argv.items[0])));
    text_format(&gdb->script, "set solib-search-path %s\ntarget remote %s\n",
                strings_join(arena, &folders, ":"), socket);
    return gdb->stub > 0;
}

static bool check_gdbserver(Arena *arena, const Workspace *workspace, Error *error)
{
    Launch launch = {{.arena = arena}, {.arena = arena}, STUB_PATIENCE, .no_input = true};
    Outcome outcome;
    strings_add_all(&launch.argv, WORDS("sh", "-c", "command -v gdbserver >/dev/null"));
    if (!route_run(arena, workspace, &launch, &outcome, error))
        return false;
    if (outcome_succeeded(&outcome))
        return true;
    const char *advice = workspace_get(arena, workspace, KEY_GDBSERVER_FROM);
    if (!*advice)
        advice = *workspace_get(arena, workspace, KEY_GUEST)
                     ? "add gdbserver to `guest-packages` in the target's local.ini"
                     : "install it there, or add its folder to `host-path`";
    return fail(error, "%s has no gdbserver; %s", workspace_get(arena, workspace, KEY_TARGET),
                advice);
}

static void start_remotely(Arena *arena, const Workspace *workspace, const Launch *launch, Gdb *gdb)
{
    text_format(&gdb->script, "set remotetimeout 120\ntarget remote | %s",
                workspace_helper(arena, workspace, "pipe"));
    for (size_t i = 0; i < launch->environment.count; i++)
        text_format(&gdb->script, " -e %s", shell_quote(arena, launch->environment.items[i]));
    text_format(&gdb->script, " gdbserver --no-startup-with-shell - %s\n",
                shell_join(arena, launch->argv.items));
}

static void start_natively(Arena *arena, const Launch *launch, const Surroundings *surroundings,
                           Gdb *gdb)
{
    if (surroundings)
        text_add(&gdb->script, "unset environment\n");
    for (size_t i = 0; surroundings && i < surroundings->environment.count; i++)
        if (!strchr(surroundings->environment.items[i], '\n'))
            text_format(&gdb->script, "set environment %s\n", surroundings->environment.items[i]);
    for (size_t i = 0; i < launch->environment.count; i++)
        text_format(&gdb->script, "set environment %s\n", launch->environment.items[i]);
    text_format(&gdb->script, "starti %s%s%s\n", shell_join(arena, launch->argv.items + 1),
                surroundings ? " < " : "",
                surroundings ? shell_quote(arena, surroundings->input) : "");
}

bool gdb_prepare(Arena *arena, const Workspace *workspace, const Launch *launch,
                 const Surroundings *surroundings, int output, Gdb *gdb, Error *error)
{
    *gdb = (Gdb){.script.arena = arena, .program = path_find_program(arena, "gdb-multiarch", NULL)};
    if (!gdb->program && workspace->route->is_native)
        gdb->program = path_find_program(arena, "gdb", NULL);
    if (!gdb->program)
        return fail(error, "this needs gdb-multiarch; install it");
    if (!workspace->route->runs_programs)
        return fail(error, "the build-only route runs nothing; give --host %s=DEST",
                    workspace_get(arena, workspace, KEY_TARGET));
    if (strchr(strings_join(arena, &launch->argv, ""), '\n') ||
        strchr(strings_join(arena, &launch->environment, ""), '\n'))
        return fail(error,
                    "gdb cannot pass on an argument that holds a line break; put it in a file");
    if (workspace->route->is_remote && !check_gdbserver(arena, workspace, error))
        return false;
    if (!(gdb->folder = folder_make_temporary(arena, error)))
        return false;
    text_add(&gdb->script,
             "set pagination off\nset confirm off\nset width 0\nset breakpoint pending on\n"
             "set debuginfod enabled off\nset auto-load python-scripts off\n"
             "set print thread-events off\nset print inferior-events off\n");
    // On the stand-in the program that gdb sees is the loader, the emulator's last word.
    Strings emulator = shell_argv(arena, workspace_get(arena, workspace, KEY_EMULATOR));
    const char *program = workspace->route->has_own_loader ? emulator.items[emulator.count - 1]
                                                           : launch->argv.items[0];
    if (is_file(program) && (!workspace->route->is_remote || !system_provides(program)))
        text_format(&gdb->script, "file %s\n", with_backslashes(arena, program, " \t'\"\\"));
    if (workspace->route->is_remote)
        start_remotely(arena, workspace, launch, gdb);
    else if (workspace->route->is_native)
        start_natively(arena, launch, surroundings, gdb);
    else
        return start_stub(arena, workspace, launch, surroundings, output, gdb, error);
    return true;
}

bool gdb_run(Arena *arena, const Gdb *gdb, double seconds, bool capture, Outcome *outcome,
             Error *error)
{
    const char *path = path_join(arena, gdb->folder, "commands");
    Strings argv = strings_of(arena, WORDS(gdb->program, "-q", "-x", path));
    if (seconds)
        strings_add_all(&argv, WORDS("-nx", "-batch"));
    // gdb starts programs with the user's shell, and the arguments are quoted for this one.
    Command command = {.argv = argv.items,
                       .environment = environment_with(arena, NULL, WORDS("SHELL=/bin/sh")).items,
                       .seconds = seconds,
                       .attached = true,
                       .share_streams = !capture};
    if (!file_write(path, gdb->script.bytes, gdb->script.size, error))
        return false;
    return process_run(arena, &command, outcome, error);
}

void gdb_finish(Gdb *gdb)
{
    if (gdb->stub > 0) {
        kill(-gdb->stub, SIGKILL);
        process_reap(gdb->stub, 0);
    }
    if (gdb->folder)
        remove_tree(gdb->folder);
}
