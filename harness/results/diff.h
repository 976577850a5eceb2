// What changed between two runs.
#ifndef RESULTS_DIFF_H
#define RESULTS_DIFF_H

#include "results/results.h"

typedef enum { CHANGE_REGRESSED, CHANGE_LOST, CHANGE_FIXED, CHANGE_ADDED, CHANGE_COUNT } ChangeKind;

typedef struct {
    ChangeKind kind;
    const ResultEntry *before, *after; // either may be NULL, but not both
    const char *words;                 // "PASS -> FAIL", "PASS on ssh -> PASS on stand-in"
} Change;

typedef struct {
    Change *changes; // by kind, then in the order of the cells
    size_t count, of[CHANGE_COUNT];
    Strings versions; // a line for each tool whose version differs
} Diff;

typedef struct {
    // Both NULL; or compare the one target of `before` with the other of `after`.
    const char *before_target, *after_target;
    // `after` was asked to run only some cells, so one that it lacks is lost only if its case's
    // file is gone.
    bool partial;
} DiffScope;

// Both must be sorted.
Diff results_diff(Arena *arena, const Results *before, const Results *after, DiffScope scope);

const char *change_name(ChangeKind kind); // "regressed"
bool diff_is_bad(const Diff *diff);       // something regressed or was lost

#endif
