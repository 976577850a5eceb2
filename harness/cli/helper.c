// `bringup helper VERB FOLDER ARGUMENT...`: what %cc, %run, %compile and %exec stand for.
#include "base/shell.h"
#include "cache/cache.h"
#include "cli/cli.h"
#include "debug/capture.h"
#include "debug/stand_in.h"
#include "evidence/watch.h"
#include "route/children.h"
#include "route/local.h"
#include "route/notes.h"
#include "run/runtime.h"
#include "sweep/transcript.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { EXIT_HELPER_TROUBLE = 125 };

static int trouble(const Workspace *workspace, const Error *error)
{
    notes_add(workspace->notes, "trouble", error->text);
    return cli_fail(error, EXIT_HELPER_TROUBLE);
}

static bool run_program(Arena *arena, const Workspace *workspace, Launch *launch, Outcome *outcome,
                        Error *error)
{
    const Mode *mode = &workspace->mode;
    if (!launch->raw && mode->kind == MODE_CAPTURED) {
        capture_save(arena, workspace, launch, error);
        return false;
    }
    notes_add(workspace->notes, "run", "");
    if (launch->raw || mode->kind != MODE_WATCHED ||
        notes_read(arena, workspace->notes).step != mode->step)
        return route_run(arena, workspace, launch, outcome, error);
    launch->seconds = mode->seconds;
    const char *folder = format(arena, "%s/%ld", workspace->evidence, (long)getpid());
    return watch_run(arena, workspace, launch, folder, outcome, error);
}

static int help_run(Arena *arena, const Workspace *workspace, Strings arguments, bool raw,
                    Error *error)
{
    Launch launch = {.environment.arena = arena, .raw = raw};
    Outcome outcome;
    if (!take_environment(&arguments, &launch.environment, error))
        return trouble(workspace, error);
    if (!arguments.count) {
        error_set(error, "%%run needs a program: %%run [-e NAME=VALUE] PROGRAM [ARGUMENT...]");
        return trouble(workspace, error);
    }
    launch.argv = arguments;
    if (!run_program(arena, workspace, &launch, &outcome, error))
        return trouble(workspace, error);
    if (outcome.ending == SIGNALLED)
        notes_add(workspace->notes, "signal", outcome_describe(arena, &outcome));
    return cli_end_as(&outcome, error);
}

static int help_follow(Arena *arena, const Workspace *workspace, const Strings *program,
                       Error *error)
{
    Outcome outcome;
    if (!children_follow(arena, workspace, program, &outcome, error))
        return trouble(workspace, error);
    return cli_end_as(&outcome, error);
}

static int end_build(const Workspace *workspace, const Outcome *outcome, const Error *error)
{
    if (!outcome_succeeded(outcome))
        notes_add(workspace->notes, "build-failed", "");
    return cli_end_as(outcome, error);
}

static int help_cc(Arena *arena, const Workspace *workspace, const Strings *arguments, Error *error)
{
    Outcome outcome;
    capture_before_build(arena, workspace);
    // A small build spends a fifth of its time in growing its heaps a few pages at a time.
    setenv("GLIBC_TUNABLES", "glibc.malloc.hugetlb=1:glibc.malloc.top_pad=0x1000000", 0);
    if (!cache_compile(arena, workspace, arguments, &outcome, error))
        return trouble(workspace, error);
    return end_build(workspace, &outcome, error);
}

// batch COUNT MOST-CRASHES PATIENCE COMMAND...
static int help_batch(Arena *arena, const Workspace *workspace, const char **words, Error *error)
{
    BatchOrder order = {strtoul(words[0], NULL, 10), strtoul(words[1], NULL, 10),
                        strtod(words[2], NULL), .command.arena = arena};
    strings_add_all(&order.command, words + 3);
    return transcript_record(arena, workspace, &order, error) ? 0 : trouble(workspace, error);
}

static int help(Arena *arena, Workspace *workspace, const char *verb, Strings arguments,
                Error *error);

enum { PROGRAM, HELPER, VERB, FOLDER, ARGUMENTS };

static bool is_helper(Arena *arena, const Workspace *workspace, const Strings *argv)
{
    return argv->count >= ARGUMENTS &&
           equal(argv->items[PROGRAM], workspace_get(arena, workspace, KEY_BRINGUP)) &&
           equal(argv->items[HELPER], "helper") && equal(argv->items[FOLDER], workspace->folder);
}

// A runtime's command is mostly another helper's, which needs no second start of this program.
static int become(Arena *arena, Workspace *workspace, const char *command, Error *error)
{
    if (!command)
        return trouble(workspace, error);
    if (!*skip_space(command))
        return 0;
    Strings argv = shell_argv(arena, command);
    if (is_helper(arena, workspace, &argv)) {
        Strings arguments = strings_of(arena, argv.items + ARGUMENTS);
        return help(arena, workspace, argv.items[VERB], arguments, error);
    }
    execvp(argv.items[0], (char *const *)argv.items);
    error_set(error, "cannot run %s: %s", argv.items[0], strerror(errno));
    return trouble(workspace, error);
}

static int help_compile(Arena *arena, Workspace *workspace, Strings arguments, Error *error)
{
    const char *output,
        *command = runtime_compile_command(arena, workspace, arguments, &output, error);
    Outcome outcome;
    capture_before_build(arena, workspace);
    if (!command || !*skip_space(command))
        return become(arena, workspace, command, error);
    // Only %cc notes its own failure.
    Strings argv = shell_argv(arena, command);
    if (is_helper(arena, workspace, &argv) && equal(argv.items[VERB], "cc"))
        return become(arena, workspace, command, error);
    bool ran = cache_is_portable(workspace)
                   ? cache_portable_build(arena, workspace, command, output, &outcome, error)
                   : local_shell(arena, workspace, command, &outcome, error);
    return ran ? end_build(workspace, &outcome, error) : trouble(workspace, error);
}

static int help(Arena *arena, Workspace *workspace, const char *verb, Strings arguments,
                Error *error)
{
    workspace->uses_target_cc = equal(verb, "target_cc");
    if (equal(verb, "cc") || equal(verb, "target_cc"))
        return help_cc(arena, workspace, &arguments, error);
    if (equal(verb, "run") || equal(verb, "pipe"))
        return help_run(arena, workspace, arguments, equal(verb, "pipe"), error);
    if (equal(verb, "follow"))
        return help_follow(arena, workspace, &arguments, error);
    if (equal(verb, "compile"))
        return help_compile(arena, workspace, arguments, error);
    if (equal(verb, "exec"))
        return become(arena, workspace, runtime_exec_command(arena, workspace, arguments, error),
                      error);
    if (equal(verb, "batch") && arguments.count > 3)
        return help_batch(arena, workspace, arguments.items, error);
    if (!equal(verb, "symbols") || arguments.count != 1)
        error_set(error, "there is no helper '%s'", verb);
    else if (stand_in_describe_module(arena, workspace, arguments.items[0], error))
        return 0;
    return trouble(workspace, error);
}

int command_helper(Invocation *invocation)
{
    Arena *arena = invocation->arena;
    Error *error = &invocation->error;
    const char *verb = invocation->argv[2], *folder = verb ? invocation->argv[3] : NULL;
    Workspace workspace;
    if (!folder) {
        error_set(error, "`helper` is what %%cc and %%run stand for in a RUN line; use those");
        return cli_fail(error, EXIT_USAGE);
    }
    if (equal(verb, "wait")) {
        children_wait(arena, (const char *const *)invocation->argv + 3);
        return 0;
    }
    if (!workspace_load(arena, folder, &workspace, error))
        return trouble(&workspace, error);
    Strings arguments = strings_of(arena, (const char *const *)invocation->argv + 4);
    return help(arena, &workspace, verb, arguments, error);
}
