// Whether a failure is the one that an entry of the known failures describes.
#ifndef RESULTS_KNOWN_MATCH_H
#define RESULTS_KNOWN_MATCH_H

#include "results/result.h"
#include "suite/known.h"

// The cause, manner, step and reason of an entry for this failure. What is not known is NULL.
KnownFailure known_describe(Arena *arena, const Verdict *verdict);

// NULL if it is the same failure; else how it differs: "its cause was none and is now SIGSEGV".
const char *known_mismatch(Arena *arena, const KnownFailure *known, const Verdict *verdict);

#endif
