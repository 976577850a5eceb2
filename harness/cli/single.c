#include "cli/single.h"

#include "base/folder.h"
#include "base/path.h"
#include "base/signals.h"
#include "base/system.h"
#include "evidence/cpu.h"

#include <stdlib.h>

static bool make_lane(Invocation *invocation, const char *program, Plan *plan)
{
    Arena *arena = invocation->arena;
    Selection *selection = &invocation->selection;
    Error *error = &invocation->error;
    if (!selection->targets.count && program)
        selection->targets = split(arena, target_for_file(&invocation->suite, program), "");
    if (selection->targets.count != 1 || equal(selection->targets.items[0], "all"))
        return fail(error, "give one target, with -t TARGET");
    if (selection->runtimes.count > 1)
        return fail(error, "give one runtime, with -r RUNTIME");
    if (!selection->runtimes.count)
        selection->runtimes = split_words(arena, "c");
    if (!plan_lanes(&invocation->suite, selection, plan, error))
        return false;
    const Lane *lane = plan->lanes[0];
    if (!lane->route->runs_programs)
        return fail(error, "%s cannot run programs on the build-only route; give --host %s=DEST",
                    lane->target->name, lane->target->name);
    if (lane->unavailable)
        return fail(error, "%s: %s", lane->target->name, lane->unavailable);
    return true;
}

bool single_open(Invocation *invocation, const char *program, Single *single)
{
    Arena *arena = invocation->arena;
    Error *error = &invocation->error;
    Plan plan;
    if (getenv(WORKSPACE_VARIABLE) && !invocation->selection.targets.count)
        return workspace_load(arena, getenv(WORKSPACE_VARIABLE), &single->workspace, error);
    if (!make_lane(invocation, program, &plan))
        return false;
    Lane *lane = single->lane = plan.lanes[0];
    signals_catch_interrupts();
    system_adopt_orphans();
    single->readiness =
        lanes_ready(&invocation->suite, &invocation->selection.lane, &plan, NULL, cli_announce);
    if (lane->trouble || lane->unavailable)
        return fail(error, "%s", lane->trouble ? lane->trouble : lane->unavailable);
    const char *folder = folder_make_temporary(arena, error);
    if (!folder)
        return false;
    single->workspace = workspace_make(arena, lane, folder, "");
    if (path_real(arena, "."))
        single->workspace.work = path_real(arena, ".");
    setenv("PATH", lane_get(arena, lane, KEY_PATH), 1);
    return workspace_save(arena, &single->workspace, error);
}

void single_close(Single *single)
{
    lanes_release(&single->readiness);
    system_kill_children();
    if (single->lane && single->workspace.folder)
        remove_tree(single->workspace.folder);
    if (signals_interrupted())
        signals_raise(signals_interrupted());
}
