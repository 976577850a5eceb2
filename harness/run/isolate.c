// Running cells from a process that has children of its own, such as its links.
#include "base/file.h"
#include "base/path.h"
#include "base/pool.h"
#include "run/cell.h"

enum { FILE_LIMIT = 256 << 20 };

typedef struct {
    const Cell *cells;
    const CellOptions *options;
} Order;

static const char *work(Arena *arena, size_t job, void *context)
{
    const Order *order = context;
    const Cell *cell = &order->cells[job];
    CellRun run = cell_run(arena, cell, order->options);
    Result result = cell_result(arena, cell, &run, order->options);
    result.verdict.output = run.judgement.verdict.output;
    return result_encode(arena, &result);
}

// False on an interrupt. Each cell's own timeout bounds the wait.
static bool collect(Arena *arena, Pool *pool, const Order *order, Result *results)
{
    size_t job;
    const char *reply;
    Result result;
    if (!pool_wait(pool, 1e9, &job, &reply))
        return false;
    if (reply && result_decode(arena, reply, &result)) {
        result.work = format(arena, "%s/%s/work", order->options->folder,
                             cell_folder(arena, &order->cells[job]));
        results[job] = result;
    }
    return true;
}

Result *cells_run_isolated(Arena *arena, const Cell *cells, size_t count,
                           const CellOptions *options, size_t jobs)
{
    Result *results = arena_alloc(arena, count * sizeof *results);
    for (size_t i = 0; i < count; i++) {
        results[i].verdict = judge_untold("the process that ran this cell was stopped");
        if (cells[i].lane->route->boots_guest)
            jobs = 1;
    }
    Order order = {cells, options};
    Pool pool = pool_make(arena, jobs, work, &order);
    for (size_t next = 0; next < count || pool.busy;) {
        Verdict decided;
        Error error;
        if (next == count || pool.busy == pool.size) {
            if (!collect(arena, &pool, &order, results))
                break;
            continue;
        }
        if (cell_decided(arena, &cells[next], &decided))
            results[next].verdict = decided;
        else if (!pool_start(&pool, next, &error))
            results[next].verdict = judge_untold(copy(arena, error.text));
        next++;
    }
    pool_stop(&pool);
    return results;
}

Result cell_run_isolated(Arena *arena, const Cell *cell, const CellOptions *options)
{
    return *cells_run_isolated(arena, cell, 1, options, 1);
}

char *result_file(Arena *arena, const Result *result, const char *name)
{
    if (!result->work)
        return NULL;
    // The cell wrote the file, so one that is not text is its failure as much as a missing one.
    return file_read_text(arena, path_join(arena, result->work, name), FILE_LIMIT, &(Error){0});
}
