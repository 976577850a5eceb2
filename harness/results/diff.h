// What changed between two runs.
#ifndef RESULTS_DIFF_H
#define RESULTS_DIFF_H

#include "results/results.h"

// docs/nightly.md defines each.
typedef enum {
    CHANGE_REGRESSED,
    CHANGE_LOST,
    CHANGE_NEW_FAILING,
    CHANGE_NEW_UNRESOLVED,
    CHANGE_UNMENDED,
    CHANGE_FIXED,
    CHANGE_FURTHER,
    CHANGE_MILDER,
    CHANGE_ADDED,
    CHANGE_COUNT
} ChangeKind;

typedef struct {
    ChangeKind kind;
    const ResultEntry *before, *after; // either may be NULL, but not both
    const char *words;                 // "PASS -> FAIL", "PASS on ssh -> PASS on stand-in"
} Change;

typedef struct {
    Change *changes; // by kind, then in the order of the cells
    size_t count, of[CHANGE_COUNT];
    Strings versions; // a line for each tool whose version differs
    Strings warnings; // a sentence for each of the two runs that is unfinished
    bool has_gaps;    // the later run has; see results_gaps()
} Diff;

typedef struct {
    // Both NULL; or compare the one target of `before` with the other of `after`.
    const char *before_target, *after_target;
    // Whether `after` was asked to leave out a cell of `before`. NULL: it is to have them all.
    bool (*leaves_out)(const void *context, const Results *before, const Results *after,
                       const ResultEntry *old);
    // Whether a cell that `before` knows nothing of is there only because time allowed, so that its
    // failure is no change. May be NULL.
    bool (*came_by_chance)(const void *context, const Results *before, const ResultEntry *new);
    const void *context;
} DiffScope;

// Both must be sorted.
Diff results_diff(Arena *arena, const Results *before, const Results *after, DiffScope scope);

const char *change_name(ChangeKind kind); // "regressed"

// 1 if a cell regressed, was lost, is new and fails, or is unmended; else 3 if a cell is newly
// UNRESOLVED or the later run has a gap; else 0.
int diff_exit_status(const Diff *diff);

// For --stay-red. Notes in the run's "unmended" what each cell that has got worse was before that,
// in `baseline` or earlier still. A diff then reports the cell until it is mended or excused.
void diff_note_unmended(Results *run, const Results *baseline, DiffScope scope);

#endif
