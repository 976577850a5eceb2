// The checks that hold and are most like one that fails.
#ifndef SWEEP_NEIGHBOURS_H
#define SWEEP_NEIGHBOURS_H

#include "sweep/sweep.h"

// They are the nearest by their words, and for each word of the check the nearest that lack it.
Checks find_neighbours(Arena *arena, const Sweep *sweep, Check check);

// A few short checks that hold, from all over the sweep, which show what any check may use.
Checks find_strangers(Arena *arena, const Sweep *sweep);

#endif
