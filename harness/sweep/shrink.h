// Cutting failed checks down until no simpler one fails in the same way.
#ifndef SWEEP_SHRINK_H
#define SWEEP_SHRINK_H

#include "setup/setup.h"
#include "sweep/batches.h"

typedef struct {
    size_t part; // its place among the sweep's parts
    Check found, shrunk;
    const char *fault;  // the name of what `shrunk` shows
    size_t leader;      // the failure that stands for it; its own index if none does
    Checks blends;      // that are simpler than `shrunk`, and are being tried
    size_t idle_rounds; // since it last became simpler
} FailedCheck;

typedef struct {
    FailedCheck *items;
    size_t count;
} FailedChecks;

// Points each failure at the first that shows the same fault.
void failures_group(const Batches *batches, FailedChecks *failures);

// The failures shrink side by side, since starting a runtime is what costs, and those that come to
// show one fault go on as one. After a fixed number of rounds, each stays as small as it has become.
// They must have been grouped.
bool shrink_all(Batches *batches, FailedChecks *failures, Announce *announce, Error *error);

#endif
