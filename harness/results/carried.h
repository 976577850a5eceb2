// A cell's last verdict, kept through the runs in which it has none: those in which it is
// UNRESOLVED, BLOCKED, UNSUPPORTED or left out. These verdicts are the run's "carried".
#ifndef RESULTS_CARRIED_H
#define RESULTS_CARRIED_H

#include "results/results.h"

// The short cells that `run` has under that key, sorted. Call results_free() on them.
Results carried_read(Arena *arena, const Results *run, const char *key);

// Adds the cell to such a list, with only what a comparison needs.
void carried_add(json_t *list, const Result *whole);

// Adds to what `run` carries the verdicts that `earlier` has or carries, and `run` lacks. Both
// must be sorted. A case that is in neither the run nor the tree is forgotten.
void carried_take(Results *run, const Results *earlier);

#endif
