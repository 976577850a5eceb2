// Getting lanes ready to run code: the targets' own tools, and a link to each remote one.
#ifndef SETUP_READY_H
#define SETUP_READY_H

#include "route/link.h"
#include "setup/setup.h"

// In a run's folder. Remove it before a run that takes up no earlier one.
#define COVERAGE_MAPS "cells/.coverage"

typedef struct {
    Link *links;
    size_t count;
} Readiness;

// A lane that cannot be made ready gets its `trouble` or `unavailable` set, and stops no other.
// Guests' consoles are logged below `folder`, a run's, unless that is NULL.
//
// Links are children of this process, which therefore must not call cell_run() itself until they
// are released: use cell_run_apart().
Readiness lanes_ready(const Suite *suite, const LaneOptions *options, const Plan *plan,
                      const char *folder, Announce *announce);

void lanes_release(Readiness *readiness);

#endif
