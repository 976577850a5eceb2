#include "run/confirm.h"

#include "base/path.h"
#include "base/signals.h"

typedef struct {
    Lane lane;
    Readiness readiness;
    const char *obstacle; // why there is nowhere to confirm; else NULL
} Second;

// True if `second` has a lane on this route that is ready to run; else it has the obstacle.
static bool try_route(const Run *run, const Lane *first, const Route *route, Second *second)
{
    LaneOptions options = run->selection->lane;
    Lane *lanes[] = {&second->lane};
    Error error;
    options.route = route->name;
    if (!target_has_route(run->suite->arena, first->target, &options, route))
        return false;
    if (!lane_make(run->suite, first->target, first->label, &options, &second->lane, &error)) {
        second->obstacle = copy(run->suite->arena, error.text);
        return false;
    }
    second->readiness = lanes_ready(run->suite, &options, &(Plan){lanes, .lane_count = 1},
                                    run->schedule.cell.folder, run->announce);
    second->obstacle = second->lane.unavailable ? second->lane.unavailable : second->lane.trouble;
    if (second->obstacle)
        lanes_release(&second->readiness);
    return !second->obstacle;
}

static void choose_lane(const Run *run, const Lane *first, Second *second)
{
    Arena *arena = run->suite->arena;
    if (route_above(first->route))
        second->obstacle =
            format(arena, "%s has no more faithful route; give it a host", first->target->name);
    else
        second->obstacle = format(arena, "no route is more faithful than %s", first->route->name);
    for (const Route *route = route_above(first->route); route; route = route_above(route))
        if (try_route(run, first, route, second))
            return;
}

static Confirmation compare(const Run *run, const Cell *cell, const Second *second)
{
    Arena *arena = run->suite->arena;
    if (second->obstacle)
        return (Confirmation){.summary = format(arena, "not confirmed: %s", second->obstacle)};
    CellOptions options = run->schedule.cell;
    options.folder = path_join(arena, options.folder, "cells/.confirm");
    options.diagnose = NULL;
    Verdict verdict =
        cell_run_isolated(arena, &(Cell){.subject = cell->subject, .lane = &second->lane}, &options)
            .verdict;
    const char *route = second->lane.route->name, *doubted = cell->lane->route->name, *summary;
    if (status_blocks(verdict.status))
        summary =
            format(arena, "%s agrees (%s), so %s is not to blame", route, verdict.reason, doubted);
    else if (status_ran_well(verdict.status))
        summary = format(arena, "%s disagrees: it passes there, so suspect %s", route, doubted);
    else
        summary = format(arena, "not confirmed: %s on %s: %s", status_name(verdict.status), route,
                         verdict.reason);
    return (Confirmation){summary, second->lane.route, verdict.status, verdict.reason};
}

static ResultEntry *failure_of(Results *results, const Cell *cell)
{
    ResultEntry *result = cell_find_result(results, cell);
    return result && status_is_red(result->status) ? result : NULL;
}

static bool confirm_lane(const Run *run, const Lane *lane, Journal *journal, Results *results,
                         Error *error)
{
    Second second = {0};
    bool chosen = false, good = true;
    for (size_t i = 0; i < run->plan->cell_count && good && !signals_interrupted(); i++) {
        const Cell *cell = &run->plan->cells[i];
        ResultEntry *result = cell->lane == lane ? failure_of(results, cell) : NULL;
        if (!result)
            continue;
        if (!chosen)
            choose_lane(run, lane, &second);
        chosen = true;
        Result confirmed = result_load(results->arena, result);
        confirmed.confirmation = compare(run, cell, &second);
        const char *line = result_encode(results->arena, &confirmed);
        result->json = (Spooled){.text = line};
        good = journal_append(journal, line, error);
    }
    lanes_release(&second.readiness);
    return good;
}

bool confirm_failures(const Run *run, Journal *journal, Results *results, Error *error)
{
    for (size_t i = 0; i < run->plan->lane_count; i++)
        if (!confirm_lane(run, run->plan->lanes[i], journal, results, error))
            return false;
    return true;
}
