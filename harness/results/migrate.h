// Every difference between what earlier releases stored, in results and in the known failures, and
// what this one stores. No other file knows of them.
#ifndef RESULTS_MIGRATE_H
#define RESULTS_MIGRATE_H

#include "results/results.h"
#include "suite/known.h"

// Fills in what a cell that has just been decoded from `json` did not state.
void migrate_result(Arena *arena, const json_t *json, Result *result);

// Whether this is a sweep's cell in the matrix that failed, and that was stored without its parts.
bool migrate_hides_parts(const Result *holder);

// Adds the flags that differ between two runs that did not record their configuration.
void migrate_compare_flags(const Results *a, const Results *b, Strings *differences);

// For an entry of the known failures without these keys: what its `cause` and `reason` allow. The
// manners are a bit for each, and the signals are words, or NULL for any.
unsigned migrate_known_manners(const KnownFailure *entry);
const char *migrate_known_signals(const KnownFailure *entry);

// Whether an entry with this `step` stands for all that a sweep finds in the step `sweep`.
bool migrate_known_covers_sweep(const char *step, const char *sweep);

#endif
