#include "cli/single.h"
#include "route/notes.h"
#include "route/route.h"

// As env(1) and timeout(1) have them, apart from any status that a program is likely to give.
enum { EXIT_TIMED_OUT = 124, EXIT_CANNOT = 125 };

static bool run_program(Arena *arena, const Site *site, const Launch *launch, Outcome *outcome,
                        Error *error)
{
    *error = (Error){0};
    if (!route_run(arena, site, launch, outcome, error))
        return false;
    Notes notes = notes_read(arena, site->notes);
    return !notes.override || fail(error, "%s", notes.reason);
}

int command_exec(Invocation *invocation)
{
    Launch launch = {0};
    const Option table[] = {
        {"--env", 'e', "NAME=VALUE", "set a variable for the program", .each = &launch.environment},
        {"--timeout", 0, "S", "kill it after this long, and exit 124", .number = &launch.seconds},
        {0},
    };
    Error *error = &invocation->error;
    cli_add_lane_options(invocation);
    cli_start(invocation, table);
    launch.argv = invocation->selection.paths;
    if (!launch.argv.count) {
        error_set(error, "give a program: bringup exec -t TARGET -- PROGRAM [ARG...]");
        return cli_fail(error, EXIT_USAGE);
    }
    Single single = {0};
    Outcome outcome;
    bool ran = single_open(invocation, launch.argv.items[0], &single) &&
               run_program(invocation->arena, &single.site, &launch, &outcome, error);
    single_close(&single);
    if (!ran)
        return cli_fail(error, single.lane ? EXIT_CANNOT : EXIT_USAGE);
    if (outcome.ending != TIMED_OUT)
        return cli_end_as(&outcome, error);
    error_set(error, "still running after %g s", launch.seconds);
    return cli_fail(error, EXIT_TIMED_OUT);
}
