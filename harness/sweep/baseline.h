// Which of a sweep's findings an earlier sweep did not have.
#ifndef SWEEP_BASELINE_H
#define SWEEP_BASELINE_H

#include "results/results.h"

// A line for each finding whose fault `old` lacks on that lane, and for each check of an old fault
// that passed there, or had fewer wrong values. Both runs must be sorted.
Strings findings_new(Arena *arena, const Results *old, const Results *new);

#endif
