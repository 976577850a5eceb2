#include "results/carried.h"

#include "base/path.h"

Results carried_read(Arena *arena, const Results *run, const char *key)
{
    Results carried = {.arena = arena};
    const json_t *list = json_object_get(run->about, key);
    for (size_t i = 0; i < json_array_size(list); i++) {
        Arena scratch = {0};
        // A damaged one leaves its cell with no history.
        results_add(&carried, json_line(&scratch, json_array_get(list, i)), &(Error){0});
        arena_free(&scratch);
    }
    results_sort(&carried);
    return carried;
}

static bool has_verdict(const Results *results, const ResultEntry *cell)
{
    return result_has_verdict(results_twin(results, cell));
}

void carried_add(json_t *list, const Result *whole)
{
    Arena scratch = {0};
    const Verdict *verdict = &whole->verdict;
    const Cause *cause = &whole->explanation.cause;
    Result brief = {
        whole->name,
        whole->target,
        whole->runtime,
        whole->route,
        {verdict->status, .failure = verdict->failure, .step = verdict->step,
         .follows_parts = verdict->follows_parts},
        .explanation.cause = {cause->id, .certainty = cause->certainty, .symptom = cause->symptom},
        .explanation.progress = whole->explanation.progress,
        .file = whole->file,
        .is_summed = whole->is_summed,
        .source = whole->source};
    json_array_append_new(list, json_loads(result_encode(&scratch, &brief), 0, NULL));
    arena_free(&scratch);
}

// Whether a cell that the run lacks may come back. A part has gone for good once its holder has
// ended well without it.
static bool may_return(const Results *run, const Results *earlier, const Results *older,
                       const Result *result)
{
    Arena scratch = {0};
    Result whole = *result;
    if (result->file) {
        ResultEntry wanted = {
            .name = result->file, .target = result->target, .runtime = result->runtime};
        const ResultEntry *now = results_twin(run, &wanted),
                          *holder = results_twin(earlier, &wanted);
        // A sweep has no file, and its next command line may plan the program again. If one that
        // passed fails then, that is news without a record of it.
        if (!starts_with(result->name, result->file))
            return !status_ran_well(result->verdict.status);
        if (now)
            return !status_ran_well(now->status);
        if (!holder)
            holder = results_twin(older, &wanted);
        whole.source = holder ? result_load(&scratch, holder).source : NULL;
    }
    const char *source = result_source_path(&scratch, earlier, &whole);
    bool may = source && is_file(source);
    arena_free(&scratch);
    return may;
}

static void carry(json_t *list, const Results *run, const Results *earlier, const Results *older,
                  const ResultEntry *cell)
{
    Arena scratch = {0};
    Result whole = result_load(&scratch, cell);
    if (results_twin(run, cell) || may_return(run, earlier, older, &whole))
        carried_add(list, &whole);
    arena_free(&scratch);
}

void carried_take(Results *run, const Results *earlier)
{
    Arena scratch = {0};
    Results own = carried_read(&scratch, run, "carried"),
            older = carried_read(&scratch, earlier, "carried");
    json_t *list = json_array();
    for (EACH(const ResultEntry, cell, own.cells, own.count))
        if (!has_verdict(run, cell))
            json_array_append_new(list, result_as_stored(cell));
    for (EACH(const ResultEntry, cell, earlier->cells, earlier->count))
        if (result_has_verdict(cell) && !has_verdict(run, cell) && !results_twin(&own, cell))
            carry(list, run, earlier, &older, cell);
    for (EACH(const ResultEntry, cell, older.cells, older.count))
        if (!has_verdict(run, cell) && !has_verdict(earlier, cell) && !results_twin(&own, cell))
            carry(list, run, earlier, &older, cell);
    json_object_del(run->about, "carried");
    if (json_array_size(list))
        json_object_set(run->about, "carried", list);
    json_decref(list);
    results_free(&own);
    results_free(&older);
    arena_free(&scratch);
}
