#include "suite/unmet.h"

#include <string.h>

static bool names_target(const Selection *selection, const Lane *lane)
{
    const LaneOptions *options = &selection->lane;
    const char *name = lane->target->name;
    return selection->strict || strings_have(&selection->targets, name) ||
           paired_with(&options->hosts, name) || paired_with(&options->shells, name) ||
           paired_with(&options->images, name);
}

static bool names_runtime(Arena *arena, const Selection *selection, const Lane *lane)
{
    const char *name = lane->runtime->name;
    for (EACH(const char *, named, selection->runtimes.items, selection->runtimes.count))
        if (starts_with(*named, name) && strchr(":", (*named)[strlen(name)]))
            return true;
    return lane_given_root(arena, &selection->lane, lane) != NULL;
}

// Whether any lane of the target, or of the runtime, can run. The other is NULL.
static bool any_runs(const Plan *plan, const Definition *target, const Definition *runtime)
{
    for (size_t i = 0; i < plan->lane_count; i++) {
        const Lane *lane = plan->lanes[i];
        if ((lane->target == target || lane->runtime == runtime) && !lane->unavailable &&
            !lane->trouble)
            return true;
    }
    return false;
}

// A runtime that some target cannot have at all is no fault of this machine's, and a shard may
// happen to have no other lane.
static const char *why_unmet(Arena *arena, const Plan *plan, const Lane *lane)
{
    const Selection *selection = plan->selection;
    const char *target = lane->target->name, *why = lane->unavailable;
    if (!why)
        why = lane->trouble;
    if (!why && lane->not_audited)
        return format(arena, "%s on %s could not be audited: %s", lane->label, target,
                      lane->not_audited);
    if (!why && lane->not_interrupted)
        return format(arena, "%s on %s: %s", lane->label, target, lane->not_interrupted);
    bool is_curable = lane_lacks_setup(lane) || !lane->unavailable;
    if (!why || (!is_curable && plan->shard))
        return NULL;
    if (names_target(selection, lane) && !any_runs(plan, lane->target, NULL))
        return format(arena, "%s could not run at all: %s", target, why);
    if (is_curable && (selection->strict || names_runtime(arena, selection, lane)))
        return format(arena, "%s is not set up on %s: %s", lane->label, target, why);
    if (names_runtime(arena, selection, lane) && !any_runs(plan, NULL, lane->runtime))
        return format(arena, "%s could not run on %s: %s", lane->label, target, why);
    return NULL;
}

Strings plan_unmet(Arena *arena, const Plan *plan)
{
    Strings unmet = {.arena = arena};
    for (size_t i = 0; i < plan->lane_count && plan->selection; i++) {
        const char *why = why_unmet(arena, plan, plan->lanes[i]);
        if (why)
            strings_add_once(&unmet, why);
    }
    return unmet;
}
