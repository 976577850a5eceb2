#include "run/confirm.h"

#include "base/path.h"
#include "base/signals.h"

typedef struct {
    Lane lane;
    Readiness readiness;
    const char *obstacle; // why there is nowhere to confirm; else NULL
} Second;

static void choose_lane(const Run *run, const Lane *first, Second *second)
{
    static const Route candidates[] = {ROUTE_QEMU_USER, ROUTE_VM, ROUTE_SSH};
    Arena *arena = run->suite->arena;
    LaneOptions options = run->selection->lane;
    Error error;
    bool is_best = route_fidelity(first->route) == route_fidelity(ROUTE_NATIVE);
    second->obstacle =
        is_best
            ? format(arena, "no route is more faithful than %s", route_name(first->route))
            : format(arena, "%s has no more faithful route; give it a host", first->target->name);
    for (size_t i = 0; i < COUNT(candidates); i++) {
        options.route = route_name(candidates[i]);
        if (route_fidelity(candidates[i]) <= route_fidelity(first->route) ||
            !target_has_route(arena, first->target, &options, candidates[i]))
            continue;
        Lane *lanes[] = {&second->lane};
        if (!lane_make(run->suite, first->target, first->label, &options, &second->lane, &error)) {
            second->obstacle = copy(arena, error.text);
            continue;
        }
        second->readiness = lanes_ready(run->suite, &options, &(Plan){lanes, .lane_count = 1},
                                        run->schedule.cell.folder, run->announce);
        second->obstacle =
            second->lane.unavailable ? second->lane.unavailable : second->lane.trouble;
        if (!second->obstacle)
            return;
        lanes_release(&second->readiness);
    }
}

static json_t *compare(const Run *run, const Cell *cell, const Result *result, const Second *second)
{
    Arena *arena = run->suite->arena;
    json_t *json = json_object();
    if (second->obstacle) {
        json_set_text(json, "summary", format(arena, "not confirmed: %s", second->obstacle));
        return json;
    }
    CellOptions options = run->schedule.cell;
    options.folder = path_join(arena, options.folder, "cells/.confirm");
    options.no_evidence = true;
    Verdict verdict =
        cell_run_apart(arena, &(Cell){.subject = cell->subject, .lane = &second->lane}, &options);
    bool failed = status_blocks(verdict.status),
         passed = verdict.status <= STATUS_FLAKYPASS || verdict.status == STATUS_XPASS;
    const char *route = route_name(second->lane.route);
    json_set_text(json, "route", route);
    json_set_text(json, "status", status_name(verdict.status));
    json_set_text(json, "reason", verdict.reason);
    if (failed || passed)
        json_object_set_new(json, "agrees", json_boolean(failed));
    json_set_text(json, "summary",
                  failed   ? format(arena, "%s agrees (%s), so %s is not to blame", route,
                                    verdict.reason, route_name(result->route))
                  : passed ? format(arena, "%s disagrees: it passes there, so suspect %s", route,
                                    route_name(result->route))
                           : format(arena, "not confirmed: %s on %s: %s",
                                    status_name(verdict.status), route, verdict.reason));
    return json;
}

static Result *failure_of(Results *results, const Cell *cell)
{
    Result *result =
        results_find(results, cell->subject->name, cell->lane->target->name, cell->lane->label);
    return result && (result->status == STATUS_FAIL || result->status == STATUS_TIMEOUT) ? result
                                                                                         : NULL;
}

static bool confirm_lane(const Run *run, const Lane *lane, Journal *journal, Results *results,
                         Error *error)
{
    Second second = {0};
    bool chosen = false, good = true;
    for (size_t i = 0; i < run->plan->cell_count && good && !signals_interrupted(); i++) {
        const Cell *cell = &run->plan->cells[i];
        Result *result = cell->lane == lane ? failure_of(results, cell) : NULL;
        if (!result)
            continue;
        if (!chosen)
            choose_lane(run, lane, &second);
        chosen = true;
        json_t *details = result_details(result);
        json_object_set_new(details, "confirm", compare(run, cell, result, &second));
        const char *line = json_line(results->arena, details);
        result->json = (Shelved){.text = line};
        json_decref(details);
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
