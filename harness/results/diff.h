// What changed between two runs.
#ifndef RESULTS_DIFF_H
#define RESULTS_DIFF_H

#include "results/scope.h"

// docs/nightly.md defines each.
typedef enum {
    CHANGE_REGRESSED,
    CHANGE_LOST,
    CHANGE_NEW_FAILING,
    CHANGE_NEW_UNRESOLVED,
    CHANGE_FIXED,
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
} Diff;

typedef struct {
    // Both NULL; or compare the one target of `before` with the other of `after`.
    const char *before_target, *after_target;
    const Scope *asked; // NULL: `after` is to have every cell of `before`
} DiffScope;

// Both must be sorted.
Diff results_diff(Arena *arena, const Results *before, const Results *after, DiffScope scope);

const char *change_name(ChangeKind kind); // "regressed"

// 1 if a cell regressed or was lost, or with `strict` if a new one fails; else 3 if a cell is newly
// UNRESOLVED; else 0.
int diff_exit_status(const Diff *diff, bool strict);

#endif
