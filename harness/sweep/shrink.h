// Cutting failed checks down until no simpler one fails in the same way.
#ifndef SWEEP_SHRINK_H
#define SWEEP_SHRINK_H

#include "setup/setup.h"
#include "sweep/batches.h"

typedef struct {
    const char *name; // of its cell
    Check found, shrunk;
    const char *fault;  // the name of what `shrunk` shows
    size_t leader;      // the failure that stands for it; its own index if none does
    size_t idle_rounds; // since it last became simpler
} FailedCheck;

typedef struct {
    FailedCheck *items;
    size_t count;
} FailedChecks;

// Points each failure at the first that shows the same fault.
void failures_group(const Batches *batches, FailedChecks *failures);

// The failures shrink side by side, since starting a runtime is what costs, and those that come to
// show one fault go on as one. After `seconds`, each stays as small as it has become.
bool shrink_all(Batches *batches, FailedChecks *failures, double seconds, Announce *announce,
                Error *error);

#endif
