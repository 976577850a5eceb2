// Running cells from a process that has children of its own, such as its links.
#include "base/file.h"
#include "base/path.h"
#include "base/pool.h"
#include "run/cell.h"

enum { FILE_LIMIT = 256 << 20 };

typedef struct {
    const Cell *cells;
    const CellOptions *options;
    size_t *places; // of each job's cell
} Order;

static const char *work(Arena *arena, size_t job, void *context)
{
    const Order *order = context;
    const Cell *cell = &order->cells[order->places[job]];
    CellRun run = cell_run(arena, cell, order->options);
    Result result = cell_result(arena, cell, &run, order->options);
    result.verdict.output = run.judgement.verdict.output;
    return result_encode(arena, &result);
}

Result *cells_run_isolated(Arena *arena, const Cell *cells, size_t count,
                           const CellOptions *options, size_t jobs)
{
    Result *results = arena_alloc(arena, count * sizeof *results), result;
    Order order = {cells, .options = options};
    size_t undecided = 0;
    for (size_t i = 0; i < count; i++) {
        if (cell_decided(arena, &cells[i], &results[i].verdict))
            continue;
        results[i].verdict = judge_untold("the process that ran this cell was stopped");
        *APPEND(arena, order.places, undecided) = i;
        if (cells[i].lane->route->boots_guest)
            jobs = 1;
    }
    const char **replies = pool_map(arena, jobs, undecided, work, &order);
    for (size_t job = 0; job < undecided; job++) {
        size_t i = order.places[job];
        if (!replies[job] || !result_decode(arena, replies[job], &result))
            continue;
        result.work = format(arena, "%s/%s/work", options->folder, cell_folder(arena, &cells[i]));
        results[i] = result;
    }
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
