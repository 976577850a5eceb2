// Running one cell, and judging it.
#ifndef RUN_CELL_H
#define RUN_CELL_H

#include "results/results.h"
#include "run/trial.h"

enum { DEFAULT_TIMEOUT = 30 };

typedef struct {
    const char *folder; // the run's; absolute
    double timeout;     // before the lane's scale, for a case with no TIMEOUT of its own
    bool keep;          // the files of cells that pass, too
    bool no_evidence;   // do not run a failed cell again to explain it
    const char *program, *repeat_flags; // shell words, for the command that repeats a cell
    size_t repeat;                      // how many times to run each; 0 is once
    const Laboratory *laboratory;       // NULL: a failed cell gets no experiments
} CellOptions;

// True, with the verdict, if the cell is malformed or unsupported and so need not run.
bool cell_decided(Arena *arena, const Cell *cell, Verdict *verdict);

// Runs an undecided cell. It then kills every child of the calling process, so call it only in a
// worker. The verdict means nothing if signals_interrupted().
Verdict cell_run(Arena *arena, const Cell *cell, const CellOptions *options);

// The way for any command to run steps on a target: each cell runs in a process of its own, `jobs`
// at a time, after cell_decided() has been asked. Those that an interrupt cuts off are UNRESOLVED.
Verdict *cells_run_isolated(Arena *arena, const Cell *cells, size_t count,
                            const CellOptions *options, size_t jobs);
Verdict cell_run_isolated(Arena *arena, const Cell *cell, const CellOptions *options);

// A file that the steps left in their folder; NULL if there is none. If they passed, it is there
// only with CellOptions.keep.
char *verdict_file(Arena *arena, const Verdict *verdict, const char *name);

const char *cell_folder(Arena *arena, const Cell *cell); // below the run's

Result cell_result(Arena *arena, const Cell *cell, const Verdict *verdict,
                   const CellOptions *options);

// The cell of one test inside the file.
Result cell_inner_result(Arena *arena, const Cell *cell, const Verdict *file,
                         const InnerVerdict *inner, const CellOptions *options);

// NULL if the sorted `results` do not have the cell.
ResultEntry *cell_find_result(const Results *results, const Cell *cell);

#endif
