// Which cells of a baseline a run was asked to leave out. Any other that it lacks is lost.
#ifndef RESULTS_SCOPE_H
#define RESULTS_SCOPE_H

#include "results/results.h"
#include "suite/plan.h"

typedef struct {
    const Selection *before, *after; // what each run's command line asked for
} Scope;

// For DiffScope, whose context is a Scope.
bool scope_leaves_out(const void *context, const Results *before, const Results *after,
                      const ResultEntry *old);

#endif
