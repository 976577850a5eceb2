#include "run/resume.h"

#include "run/inputs.h"

static bool differs(const json_t *a, const json_t *b, const char *key)
{
    return !equal(json_get_text(a, key, NULL), json_get_text(b, key, NULL));
}

static double timeout_of(const Results *results)
{
    return json_number_value(json_object_get(results->about, "timeout"));
}

// Why none of the lane's verdicts stands; NULL if they may.
static const char *lane_change(Arena *arena, const Results *earlier, const Results *now,
                               const Lane *lane)
{
    const json_t *old = results_lane(earlier, lane->target->name, lane->label);
    const json_t *new = results_lane(now, lane->target->name, lane->label);
    if (!json_object_get(old, "configuration"))
        return "the earlier run did not record what its verdicts rest on";
    Strings changed = {.arena = arena};
    if (differs(earlier->about, now->about, "revision") || differs(old, new, "revision"))
        strings_add(&changed, "revision");
    if (differs(earlier->about, now->about, "bringup"))
        strings_add(&changed, "bringup");
    if (timeout_of(now) < timeout_of(earlier))
        strings_add(&changed, "--timeout");
    lanes_compare(old, new, "configuration", &changed);
    lanes_compare(old, new, "machine", &changed);
    // A host that was out of reach told nothing of itself.
    if (json_object_get(old, "versions") && json_object_get(new, "versions")) {
        lanes_compare(old, new, "versions", &changed);
        if (differs(old, new, "uname"))
            strings_add(&changed, "uname");
    }
    if (!changed.count)
        return NULL;
    return format(arena, "these have changed: %s", strings_join(arena, &changed, ", "));
}

static bool is_settled(const Run *run, const Results *now, const Result *result)
{
    Status status = result->verdict.status;
    // What was missing may have been installed since.
    if (status == STATUS_UNRESOLVED || (status == STATUS_UNSUPPORTED && !result->log))
        return false;
    if (result->verdict.failure.manner == MANNER_HANG && timeout_of(now) > timeout_of(run->earlier))
        return false;
    return !run->rerun_failed || !(status_is_unexpected(status) || status == STATUS_BLOCKED);
}

// Whether each cell of the plan keeps its result, going by itself and by what it needs.
static void judge_cells(const Run *run, const Results *now, bool *stands)
{
    size_t edited = 0;
    for (size_t i = 0; i < run->plan->cell_count; i++) {
        const Cell *cell = &run->plan->cells[i];
        const ResultEntry *old = cell_find_result(run->earlier, cell);
        if (!old || !stands[i]) {
            stands[i] = false;
            continue;
        }
        Arena scratch = {0};
        Result result = result_load(&scratch, old);
        bool same_files = equal(result.inputs, inputs_spelling(&scratch, run->schedule.inputs[i]));
        if (!same_files)
            edited++;
        stands[i] = same_files && is_settled(run, now, &result);
        for (size_t j = 0; j < cell->need_count; j++)
            if (!stands[cell->needs[j]])
                stands[i] = false;
        arena_free(&scratch);
    }
    if (edited)
        run->announce(format(now->arena,
                             "cells that run again because their files have changed: %zu", edited));
}

// A test inside a file stands if its file does.
static void keep_parts(const Results *earlier, bool *kept)
{
    for (size_t i = 0; i < earlier->count; i++) {
        const ResultEntry *cell = &earlier->cells[i];
        if (!cell->is_part)
            continue;
        Arena scratch = {0};
        const ResultEntry *file =
            results_find(earlier, result_load(&scratch, cell).file, cell->target, cell->runtime);
        kept[i] = file && kept[file - earlier->cells];
        arena_free(&scratch);
    }
}

void resume_sift(const Run *run, const Results *now)
{
    Arena scratch = {0};
    const Plan *plan = run->plan;
    Results *earlier = run->earlier;
    bool *stands = arena_alloc(&scratch, plan->cell_count + 1);
    bool *kept = arena_alloc(&scratch, earlier->count + 1);
    for (size_t i = 0; i < plan->lane_count; i++) {
        const Lane *lane = plan->lanes[i];
        const char *change = lane_change(&scratch, earlier, now, lane);
        if (change)
            run->announce(format(&scratch, "every cell of %s on %s runs again, since %s",
                                 lane->label, lane->target->name, change));
        for (size_t j = 0; j < plan->cell_count; j++)
            if (plan->cells[j].lane == lane)
                stands[j] = !change;
    }
    judge_cells(run, now, stands);
    for (size_t i = 0; i < plan->cell_count; i++)
        if (stands[i])
            kept[cell_find_result(earlier, &plan->cells[i]) - earlier->cells] = true;
    keep_parts(earlier, kept);
    size_t count = 0;
    for (size_t i = 0; i < earlier->count; i++)
        if (kept[i])
            earlier->cells[count++] = earlier->cells[i];
    earlier->count = count;
    arena_free(&scratch);
}

void resume_inherit(const Run *run, Results *now)
{
    const json_t *old = run->earlier->about;
    json_object_set(now->about, "started", json_object_get(old, "started"));
    json_object_set(now->about, "carried", json_object_get(old, "carried"));
    if (!run->extends_command)
        return;
    json_t *resumed = json_array();
    json_array_extend(resumed, json_object_get(old, "resumed"));
    json_array_append(resumed, json_object_get(now->about, "command"));
    json_object_set_new(now->about, "resumed", resumed);
    json_object_set(now->about, "command", json_object_get(old, "command"));
}
