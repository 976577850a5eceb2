// Whether runs that are to be merged tested the same thing in the same way.
#ifndef RESULTS_MIXTURE_H
#define RESULTS_MIXTURE_H

#include "results/results.h"

// False, naming the difference, if a lane or a cell that both have rests on different things.
// Adds to `warnings` what may differ between machines and does, and what cannot be checked.
bool mixture_check(const Results *a, const Results *b, Strings *warnings, Error *error);

#endif
