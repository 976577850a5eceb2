// Running one cell, and judging it.
#ifndef RUN_CELL_H
#define RUN_CELL_H

#include "judge/judge.h"
#include "results/results.h"
#include "run/script.h"

enum { DEFAULT_TIMEOUT = 30 };

// One try of a cell that failed, while its files are still there.
typedef struct {
    const Cell *cell;
    const Workspace *workspace;
    const Script *script;
    const Verdict *verdict;
    Notes notes;
    double timeout;
} FailedCell;

struct Laboratory;
typedef Explanation Diagnose(Arena *arena, const FailedCell *failed,
                             const struct Laboratory *laboratory);

typedef struct {
    const char *folder; // the run's; absolute
    double timeout;     // before the lane's scale, for a case with no TIMEOUT of its own
    bool keep;          // the files of cells that pass, too
    const char *program, *repeat_flags; // shell words, for the command that repeats a cell; or NULL
    const Suite *suite;                 // for that too
    size_t repeat;                      // how many times to run each; 0 is once
    Diagnose *diagnose;                 // asked why a cell failed; or NULL
    const struct Laboratory *laboratory; // for `diagnose`
} CellOptions;

typedef struct {
    Judgement judgement;
    Explanation explanation;  // of the charged part's failure if there is one, else of the cell's
    const char *crashed_part; // the part of a sweep's cell that the explanation is of; or NULL
} CellRun;

// True, with the verdict, if the cell is malformed or unsupported and so need not run.
bool cell_decided(Arena *arena, const Cell *cell, Verdict *verdict);

// Runs an undecided cell. It then kills every child of the calling process, so call it only in a
// worker. The result means nothing if signals_interrupted().
CellRun cell_run(Arena *arena, const Cell *cell, const CellOptions *options);

// The way for any command to run steps on a target: each cell runs in a process of its own, `jobs`
// at a time, after cell_decided() has been asked. Those that an interrupt cuts off are UNRESOLVED.
Result *cells_run_isolated(Arena *arena, const Cell *cells, size_t count,
                           const CellOptions *options, size_t jobs);
Result cell_run_isolated(Arena *arena, const Cell *cell, const CellOptions *options);

// A file that the steps left in their folder; NULL if there is none. If they passed, it is there
// only with CellOptions.keep.
char *result_file(Arena *arena, const Result *result, const char *name);

const char *cell_folder(Arena *arena, const Cell *cell); // below the run's

// The cell as a run stores it, and the cell of one of its parts.
Result cell_result(Arena *arena, const Cell *cell, const CellRun *run, const CellOptions *options);
Result cell_part_result(Arena *arena, const Cell *cell, const CellRun *run, const PartVerdict *part,
                        const CellOptions *options);

// NULL if the sorted `results` do not have the cell.
ResultEntry *cell_find_result(const Results *results, const Cell *cell);

#endif
