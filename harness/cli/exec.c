#include "cli/exec.h"

#include "base/file.h"
#include "base/signals.h"
#include "base/system.h"
#include "route/notes.h"
#include "route/route.h"
#include "run/ready.h"

#include <stdio.h>
#include <stdlib.h>

// As env(1) and timeout(1) have them, apart from any status that a program is likely to give.
enum { EXIT_TIMED_OUT = 124, EXIT_CANNOT = 125 };

static bool make_lane(Invocation *invocation, Plan *plan)
{
    Selection *selection = &invocation->selection;
    Error *error = &invocation->error;
    if (selection->targets.count != 1 || equal(selection->targets.items[0], "all") ||
        !selection->paths.count)
        return fail(
            error,
            "exec needs one target and a program: bringup exec -t TARGET -- PROGRAM [ARG...]");
    if (!selection->runtimes.count)
        selection->runtimes = split_words(invocation->arena, "c");
    if (!plan_lanes(&invocation->suite, selection, plan, error))
        return false;
    const Lane *lane = plan->lanes[0];
    if (lane->route == ROUTE_BUILD_ONLY)
        return fail(error, "%s cannot run programs on the build-only route; give --host %s=DEST",
                    lane->target->name, lane->target->name);
    return !lane->unavailable || fail(error, "%s: %s", lane->target->name, lane->unavailable);
}

static bool run_program(Invocation *invocation, const Lane *lane, const Launch *launch,
                        Outcome *outcome)
{
    Arena *arena = invocation->arena;
    Error *error = &invocation->error;
    if (lane->trouble || lane->unavailable)
        return fail(error, "%s", lane->trouble ? lane->trouble : lane->unavailable);
    const char *folder = folder_make_temporary(arena, error);
    if (!folder)
        return false;
    Site site = site_make(arena, lane, folder, "");
    site.work = path_real(arena, ".") ? path_real(arena, ".") : folder;
    setenv("PATH", lane_get(arena, lane, "path"), 1);
    *error = (Error){0};
    bool good = route_run(arena, &site, launch, outcome, error);
    Notes notes = notes_read(arena, site.notes);
    remove_tree(folder);
    return good && (!notes.override || fail(error, "%s", notes.reason));
}

int command_exec(Invocation *invocation)
{
    Launch launch = {0};
    const Option table[] = {
        {"--env", 'e', "NAME=VALUE", "set a variable for the program", .each = &launch.environment},
        {"--timeout", 0, "S", "kill it after this long, and exit 124", .number = &launch.seconds},
        {0},
    };
    Plan plan;
    Outcome outcome;
    cli_add_lane_options(invocation);
    cli_start(invocation, table);
    if (!make_lane(invocation, &plan))
        return cli_fail(&invocation->error, EXIT_USAGE);
    launch.argv = invocation->selection.paths;
    signals_catch_interrupts();
    system_adopt_orphans();
    Readiness readiness =
        lanes_ready(&invocation->suite, &invocation->selection.lane, &plan, NULL, cli_announce);
    bool ran = run_program(invocation, plan.lanes[0], &launch, &outcome);
    lanes_release(&readiness);
    system_kill_children();
    if (signals_interrupted())
        signals_raise(signals_interrupted());
    if (!ran)
        return cli_fail(&invocation->error, EXIT_CANNOT);
    if (outcome.ending != TIMED_OUT)
        return cli_end_as(&outcome, &invocation->error);
    error_set(&invocation->error, "still running after %g s", launch.seconds);
    return cli_fail(&invocation->error, EXIT_TIMED_OUT);
}
