// What the page shows of an earlier run: a byte a cell, so that hundreds of runs fit in memory.
#ifndef REPORT_HISTORY_H
#define REPORT_HISTORY_H

#include "report/matrix.h"

typedef struct {
    const char *started;
    // One for each cell of the shown run: a for the first status, a capital if the route was
    // another, a dot for no cell.
    char *letters;
    long *passes; // in each column of the shown run; -1 where it has no cell
} PastRun;

// `matrix` is that of `shown`. The result does not refer to `run`.
PastRun history_summarise(Arena *arena, const Results *shown, const Matrix *matrix,
                          const Results *run);

#endif
