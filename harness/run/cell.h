// Running one cell, and judging it.
#ifndef RUN_CELL_H
#define RUN_CELL_H

#include "results/status.h"
#include "suite/plan.h"

enum { DEFAULT_TIMEOUT = 30 };

typedef struct {
    const char *folder; // the run's; absolute
    double timeout;     // before the lane's scale, for a case with no TIMEOUT of its own
    bool keep;          // the files of cells that pass, too
    bool no_evidence;   // do not run a failed cell again to explain it
    const char *program, *repeat_flags; // shell words, for the command that repeats a cell
    size_t repeat;                      // how many times to run each; 0 is once
} CellOptions;

typedef struct {
    Status status;
    const char *reason;   // NULL for a PASS
    const char *output;   // printable; NULL if nothing ran
    const char *step;     // the command that failed, as written; or NULL
    const char *rung;     // the case whose status this cell's follows from; or NULL
    const char *findings; // JSON text of an object with `cause` and `evidence`; or NULL
    bool build_failed;    // it was a %cc that failed
    bool beyond_evidence; // running it again would do harm, or show nothing
    double seconds;
    int attempts;
    size_t runs, failures;
    bool known; // an XFAIL by the target's known-failures.ini
} Verdict;

// True, with the verdict, if the cell is malformed or unsupported and so need not run.
bool cell_decided(Arena *arena, const Cell *cell, Verdict *verdict);

// Runs an undecided cell. It then kills every child of the calling process, so call it only in a
// process that has none of its own. The verdict means nothing if signals_interrupted().
Verdict cell_run(Arena *arena, const Cell *cell, const CellOptions *options);

// The same from any process: it runs the cell in another, and cell_decided() is asked first.
Verdict cell_run_apart(Arena *arena, const Cell *cell, const CellOptions *options);

const char *cell_folder(Arena *arena, const Cell *cell); // below the run's

json_t *verdict_to_json(const Verdict *verdict); // the caller owns it

// The cell as results.json has it.
const char *cell_json(Arena *arena, const Cell *cell, const Verdict *verdict,
                      const CellOptions *options);

#endif
