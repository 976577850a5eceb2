// `bringup helper VERB FOLDER ARGUMENT...`: what %cc, %run, %compile and %exec stand for.
#include "base/shell.h"
#include "base/signals.h"
#include "cli/cli.h"
#include "debug/capture.h"
#include "debug/stand_in.h"
#include "route/notes.h"
#include "run/cache.h"
#include "run/inquest.h"
#include "run/runtime.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { EXIT_HELPER_TROUBLE = 125 };

static int trouble(const Site *site, const Error *error)
{
    notes_add(site->notes, "trouble", error->text);
    return cli_fail(error, EXIT_HELPER_TROUBLE);
}

static int help_run(Arena *arena, const Site *site, Strings arguments, bool raw, Error *error)
{
    Launch launch = {.environment.arena = arena, .raw = raw};
    Outcome outcome;
    if (!take_environment(&arguments, &launch.environment, error))
        return trouble(site, error);
    launch.argv = arguments;
    if (!arguments.count)
        error_set(error, "%%run needs a program: %%run [-e NAME=VALUE] PROGRAM [ARGUMENT...]");
    if (arguments.count && !raw && capture_wanted(arena, site)) {
        capture_save(arena, site, &launch, error);
        return trouble(site, error);
    }
    notes_add(site->notes, "run", "");
    if (!arguments.count ||
        !(!raw && inquest_wants(arena, site) ? inquest_run(arena, site, launch, &outcome, error)
                                             : route_run(arena, site, &launch, &outcome, error)))
        return trouble(site, error);
    if (outcome.ending == SIGNALLED)
        notes_add(site->notes, "signal", signal_name(arena, outcome.code));
    return cli_end_as(&outcome, error);
}

static int help_cc(Arena *arena, const Site *site, const Strings *arguments, Error *error)
{
    Outcome outcome;
    if (!cache_compile(arena, site, arguments, &outcome, error))
        return trouble(site, error);
    if (!outcome_succeeded(&outcome))
        notes_add(site->notes, "build-failed", "");
    return cli_end_as(&outcome, error);
}

static int become(Arena *arena, const Site *site, const char *command, Error *error)
{
    if (command && !*skip_space(command))
        return 0;
    if (command) {
        Strings argv = shell_argv(arena, command);
        execvp(argv.items[0], (char *const *)argv.items);
        error_set(error, "cannot run %s: %s", argv.items[0], strerror(errno));
    }
    return trouble(site, error);
}

static int help_compile(Arena *arena, const Site *site, Strings arguments, Error *error)
{
    const char *output, *command = runtime_compile_command(arena, site, arguments, &output, error);
    Outcome outcome;
    if (!command || !cache_is_portable(arena, site))
        return become(arena, site, command, error);
    return cache_portable_build(arena, site, command, output, &outcome, error)
               ? cli_end_as(&outcome, error)
               : trouble(site, error);
}

int command_helper(Invocation *invocation)
{
    Arena *arena = invocation->arena;
    Error *error = &invocation->error;
    const char *verb = invocation->argv[2], *folder = verb ? invocation->argv[3] : NULL;
    Site site;
    if (!folder) {
        error_set(error, "`helper` is what %%cc and %%run stand for in a RUN line; use those");
        return cli_fail(error, EXIT_USAGE);
    }
    if (!site_load(arena, folder, &site, error))
        return trouble(&site, error);
    Strings arguments = {.arena = arena};
    strings_add_all(&arguments, (const char *const *)invocation->argv + 4);
    if (equal(verb, "target_cc"))
        settings_use(arena, &site.settings, "cc", "target-cc");
    if (equal(verb, "cc") || equal(verb, "target_cc"))
        return help_cc(arena, &site, &arguments, error);
    if (equal(verb, "run") || equal(verb, "pipe"))
        return help_run(arena, &site, arguments, equal(verb, "pipe"), error);
    if (equal(verb, "compile"))
        return help_compile(arena, &site, arguments, error);
    if (equal(verb, "exec"))
        return become(arena, &site, runtime_exec_command(arena, &site, arguments, error), error);
    if (equal(verb, "symbols") && arguments.count == 1)
        return stand_in_describe_module(arena, &site, arguments.items[0], error)
                   ? 0
                   : trouble(&site, error);
    error_set(error, "there is no helper '%s'", verb);
    return trouble(&site, error);
}
