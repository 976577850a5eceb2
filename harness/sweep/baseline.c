#include "sweep/baseline.h"

static const char *fault_on_lane(Arena *arena, const Result *result)
{
    return format(arena, "%s %s %s", result->target, result->runtime, result->finding.fault);
}

// A finding that was stored without the key "fault" is known by its signature.
static const char *signature_on_lane(Arena *arena, const Result *result)
{
    return format(arena, "%s %s %s", result->target, result->runtime, result->finding.signature);
}

static json_t *faults_of(Arena *arena, const Results *results)
{
    json_t *faults = json_object();
    for (EACH(const ResultEntry, entry, results->cells, results->count)) {
        if (!entry->has_details)
            continue;
        Result result = result_load(arena, entry);
        if (result.finding.fault)
            json_object_set_new(faults, fault_on_lane(arena, &result), json_true());
        else if (result.finding.signature && status_is_red(entry->status))
            json_object_set_new(faults, signature_on_lane(arena, &result), json_true());
    }
    return faults;
}

// NULL if it is no worse than it was.
static const char *what_is_new(Arena *arena, const Results *old, const json_t *faults,
                               const Result *result)
{
    const ResultEntry *before = results_find(old, result->name, result->target, result->runtime);
    if (before && before->status == STATUS_PASS)
        return "it passed before";
    if (before && status_blocks(before->status)) {
        Finding earlier = result_load(arena, before).finding;
        if (earlier.fault && result->finding.wrong > earlier.wrong)
            return format(arena, "%zu values are wrong, and %zu were", result->finding.wrong,
                          earlier.wrong);
    }
    bool is_old = json_object_get(faults, fault_on_lane(arena, result));
    if (result->finding.signature && json_object_get(faults, signature_on_lane(arena, result)))
        is_old = true;
    return is_old || result->verdict.rung ? NULL : "it was not found before";
}

Strings findings_new(Arena *arena, const Results *old, const Results *new)
{
    Strings lines = {.arena = arena}, reported = lines;
    json_t *faults = faults_of(arena, old);
    for (EACH(const ResultEntry, entry, new->cells, new->count)) {
        Result result = entry->has_details ? result_load(arena, entry) : (Result){0};
        if (!result.finding.fault || strings_have(&reported, fault_on_lane(arena, &result)))
            continue;
        const char *why = what_is_new(arena, old, faults, &result);
        if (!why)
            continue;
        strings_add(&reported, fault_on_lane(arena, &result));
        const char *what =
            result.finding.expression ? result.finding.expression : result.finding.signature;
        strings_add(&lines, format(arena, "%s  %s  %s  %s: %s", result.target, result.runtime,
                                   result.name, what, why));
    }
    json_decref(faults);
    return lines;
}
