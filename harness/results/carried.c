#include "results/carried.h"

#include "base/path.h"

Results carried_read(Arena *arena, const Results *run)
{
    Results carried = {.arena = arena};
    const json_t *list = json_object_get(run->about, "carried");
    for (size_t i = 0; i < json_array_size(list); i++) {
        Arena scratch = {0};
        // A damaged one leaves its cell with no history.
        results_add(&carried, json_line(&scratch, json_array_get(list, i)), &(Error){0});
        arena_free(&scratch);
    }
    results_sort(&carried);
    return carried;
}

static const ResultEntry *twin_in(const Results *results, const ResultEntry *cell)
{
    return results_find(results, cell->name, cell->target, cell->runtime);
}

static bool has_verdict(const Results *results, const ResultEntry *cell)
{
    const ResultEntry *twin = twin_in(results, cell);
    return twin && status_is_verdict(twin->status);
}

// Only what a comparison needs is kept.
static void carry(json_t *list, const Results *run, const Results *earlier, const ResultEntry *cell)
{
    Arena scratch = {0};
    Result whole = result_load(&scratch, cell);
    Result brief = {whole.name, whole.target, whole.runtime, whole.route, .source = whole.source};
    brief.verdict.status = whole.verdict.status;
    brief.verdict.failure = whole.verdict.failure;
    brief.verdict.explanation.cause.symptom = whole.verdict.explanation.cause.symptom;
    brief.verdict.explanation.cause.id = whole.verdict.explanation.cause.id;
    const char *source = result_source_path(&scratch, earlier, &whole);
    if (twin_in(run, cell) || (source && is_file(source)))
        json_array_append_new(list, json_loads(result_encode(&scratch, &brief), 0, NULL));
    arena_free(&scratch);
}

void carried_take(Results *run, const Results *earlier)
{
    Arena scratch = {0};
    Results own = carried_read(&scratch, run), older = carried_read(&scratch, earlier);
    json_t *list = json_array();
    for (EACH(const ResultEntry, cell, own.cells, own.count))
        if (!has_verdict(run, cell))
            json_array_append_new(list, result_as_stored(cell));
    for (EACH(const ResultEntry, cell, earlier->cells, earlier->count))
        if (status_is_verdict(cell->status) && !has_verdict(run, cell) && !twin_in(&own, cell))
            carry(list, run, earlier, cell);
    for (EACH(const ResultEntry, cell, older.cells, older.count))
        if (!has_verdict(run, cell) && !has_verdict(earlier, cell) && !twin_in(&own, cell))
            carry(list, run, earlier, cell);
    json_object_del(run->about, "carried");
    if (json_array_size(list))
        json_object_set(run->about, "carried", list);
    json_decref(list);
    results_free(&own);
    results_free(&older);
    arena_free(&scratch);
}
