// cell_run_apart(), for commands that want one verdict at a time.
#include "base/json.h"
#include "run/cell.h"
#include "run/pool.h"

typedef struct {
    const Cell *cell;
    const CellOptions *options;
} Order;

static const char *work(Arena *arena, size_t job, void *context)
{
    const Order *order = (const Order *)context + job;
    Verdict verdict = cell_run(arena, order->cell, order->options);
    json_t *json = verdict_to_json(&verdict);
    const char *line = json_line(arena, json);
    json_decref(json);
    return line;
}

static Verdict verdict_from(Arena *arena, const char *line)
{
    json_t *json = json_loads(line, 0, NULL);
    Verdict verdict = {.reason = copy(arena, json_get_text(json, "reason", NULL)),
                       .output = copy(arena, json_get_text(json, "output", NULL)),
                       .step = copy(arena, json_get_text(json, "step", NULL)),
                       .seconds = json_number_value(json_object_get(json, "seconds")),
                       .attempts = (int)json_integer_value(json_object_get(json, "attempts"))};
    verdict.build_failed = json_is_true(json_object_get(json, "build_failed"));
    verdict.findings = copy(arena, line);
    status_parse(json_get_text(json, "status", "UNRESOLVED"), &verdict.status);
    json_decref(json);
    return verdict;
}

Verdict cell_run_apart(Arena *arena, const Cell *cell, const CellOptions *options)
{
    Verdict verdict;
    if (cell_decided(arena, cell, &verdict))
        return verdict;
    Pool pool = pool_make(arena, 1, work, &(Order){cell, options});
    Error error = {"the process that ran this cell was stopped"};
    const char *reply = NULL;
    size_t job;
    // The cell's own timeout bounds the wait.
    if (pool_start(&pool, 0, &error) && pool_wait(&pool, 1e9, &job, &reply) && reply)
        verdict = verdict_from(arena, reply);
    else
        verdict = (Verdict){.status = STATUS_UNRESOLVED, .reason = copy(arena, error.text)};
    pool_stop(&pool);
    return verdict;
}
