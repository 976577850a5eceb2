// A sweep of one lane: run checks, shrink those that fail, and write the findings out as cells.
#ifndef SWEEP_SWEEP_H
#define SWEEP_SWEEP_H

#include "results/journal.h"
#include "run/cell.h"
#include "setup/setup.h"
#include "sweep/generator.h"

typedef struct {
    const Suite *suite;
    const LaneOptions *lane_options;
    const Lane *lane; // it must have been made ready
    Generator generator;
    Lot lot;
    const char *scope;  // for the progress line: "200 signatures"; NULL to count the checks
    const char *limits; // what cannot be checked on this lane; or NULL
    double seconds;     // it goes on with the generator's further lots until they have passed
    size_t jobs;
    bool shrink;
    bool inquire; // look for each finding's cure and native code
    CellOptions cell;
    Announce *announce;
} Sweep;

// Adds a cell for each check. Of failures that shrink alike the first is a FAIL, with the
// reproducer, and the rest are BLOCKED by it.
bool sweep_run(const Sweep *sweep, Journal *journal, Results *results, Error *error);

#endif
