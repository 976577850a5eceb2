// What follows from the targets on which a case passes and fails.
#ifndef EXPLAIN_COMPARISON_H
#define EXPLAIN_COMPARISON_H

#include "evidence/evidence.h"

typedef struct {
    Traits own;
    // A trait fits if it is the same wherever the case failed, and another wherever it passed.
    bool fits[TRAIT_COUNT];
    size_t fitting;
    size_t failing_cpus, passing_cpus; // the failing ones include its own
} Comparison;

Comparison comparison_make(const Evidence *evidence);

// How much a run on that target would add to what is known; 0 if nothing.
size_t comparison_worth(const Evidence *evidence, const Comparison *comparison,
                        const Traits *other);

#endif
