// A sweep as a run of its own: its parts go to the journal as they come, and the failed ones are
// then shrunk and grouped into findings, which changes no status.
#ifndef SWEEP_FINDINGS_H
#define SWEEP_FINDINGS_H

#include "results/journal.h"
#include "run/cell.h"
#include "setup/setup.h"
#include "sweep/generator.h"

#define SOURCES_FOLDER "sources" // in the run's folder

typedef struct {
    const Suite *suite;
    const LaneOptions *lane_options;
    const Lane *lane; // it must have been made ready
    const Generator *generator;
    double seconds;          // as in Sweep
    Strings regimes;         // the same
    const Results *baseline; // or NULL; the findings that it lacks are looked into first
    size_t jobs;
    bool shrink, keeps_sources;
    CellOptions cell;
    Announce *announce;
    Announce *stage;              // told of what it is doing now, which is no news
    void (*count)(Status status); // told of each part
} Hunt;

// Adds a cell for each part and, unless it is interrupted, at last the holder's. `extra` gets the
// names of the failed parts that were tried only because there was time left. False if the journal
// cannot be written.
bool findings_hunt(const Hunt *hunt, Journal *journal, Results *results, Strings *extra,
                   Error *error);

#endif
