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
    Result result = {cell->subject->name, cell->lane->target->name, cell->lane->label,
                     cell->lane->route, .verdict = cell_run(arena, cell, order->options)};
    return result_encode(arena, &result);
}

static Verdict unresolved(Arena *arena, const char *reason)
{
    return (Verdict){.status = STATUS_UNRESOLVED, .reason = copy(arena, reason)};
}

// False on an interrupt. Each cell's own timeout bounds the wait.
static bool collect(Arena *arena, Pool *pool, const Order *order, Verdict *verdicts)
{
    size_t job;
    const char *reply;
    Result result;
    if (!pool_wait(pool, 1e9, &job, &reply))
        return false;
    if (reply && result_decode(arena, reply, &result)) {
        verdicts[job] = result.verdict;
        verdicts[job].work = format(arena, "%s/%s/work", order->options->folder,
                                    cell_folder(arena, &order->cells[job]));
    }
    return true;
}

Verdict *cells_run_isolated(Arena *arena, const Cell *cells, size_t count,
                            const CellOptions *options, size_t jobs)
{
    Verdict *verdicts = arena_alloc(arena, count * sizeof *verdicts);
    for (size_t i = 0; i < count; i++) {
        verdicts[i] = unresolved(arena, "the process that ran this cell was stopped");
        if (cells[i].lane->route->boots_guest)
            jobs = 1;
    }
    Order order = {cells, options};
    Pool pool = pool_make(arena, jobs, work, &order);
    for (size_t next = 0; next < count || pool.busy;) {
        Verdict decided;
        Error error;
        if (next == count || pool.busy == pool.size) {
            if (!collect(arena, &pool, &order, verdicts))
                break;
            continue;
        }
        if (cell_decided(arena, &cells[next], &decided))
            verdicts[next] = decided;
        else if (!pool_start(&pool, next, &error))
            verdicts[next] = unresolved(arena, error.text);
        next++;
    }
    pool_stop(&pool);
    return verdicts;
}

Verdict cell_run_isolated(Arena *arena, const Cell *cell, const CellOptions *options)
{
    return *cells_run_isolated(arena, cell, 1, options, 1);
}

char *verdict_file(Arena *arena, const Verdict *verdict, const char *name)
{
    if (!verdict->work)
        return NULL;
    // The cell wrote the file, so one that is not text is its failure as much as a missing one.
    return file_read_text(arena, path_join(arena, verdict->work, name), FILE_LIMIT, &(Error){0});
}
