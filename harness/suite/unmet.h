// What the command line asked for by name, and the machine could not give.
#ifndef SUITE_UNMET_H
#define SUITE_UNMET_H

#include "suite/plan.h"

// A sentence for each such target, runtime or audit. The lanes must have been made ready. With
// --strict, all that is selected counts as named.
Strings plan_unmet(Arena *arena, const Plan *plan);

#endif
