// What a run or a sweep shows while it runs. A terminal gets one changing line, which counts what has
// failed and names what is running. A pipe gets a line a cell, and that same line after a silence.
#ifndef CLI_PROGRESS_H
#define CLI_PROGRESS_H

#include "results/results.h"
#include "suite/plan.h"

// `planned` is 0 where it is not known. A pipe gets no line for each cell unless `lists_cells`.
void progress_begin(const char *noun, size_t planned, bool lists_cells);
void progress_end(void);

void progress_announce(const char *message); // as cli_announce(), above the line
void progress_stage(const char *words);      // what is going on, while no cell is running
void progress_count(Status status);          // of one more that has ended

// For a Schedule.
void progress_on_start(const Cell *cell);
void progress_on_end(const Cell *cell);
void progress_on_result(const ResultEntry *result);

#endif
