// Runs the cells of a plan in parallel, each after those that it needs, and the slowest first.
#ifndef RUN_SCHEDULE_H
#define RUN_SCHEDULE_H

#include "results/journal.h"
#include "run/cell.h"

#include <stdint.h>

typedef struct {
    size_t jobs;
    CellOptions cell;
    void (*on_start)(const Cell *cell); // as it is handed to a worker
    void (*on_end)(const Cell *cell);
    void (*on_result)(const ResultEntry *result); // once it is in the journal
    const char *cache;                            // where the timings are kept
    const Results *earlier; // sorted cells that stand, and are in the journal already; or NULL
    const uint64_t *inputs; // of each cell of the plan; see run/inputs.h
} Schedule;

// Adds each cell to the journal and to `results` as it ends. After an interrupt it returns true,
// with the cells that had ended. False if the journal cannot be written or no worker starts.
bool schedule_run(const Plan *plan, const Schedule *schedule, Journal *journal, Results *results,
                  Error *error);

#endif
