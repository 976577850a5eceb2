// A sweep of one lane. Each check is a part, and the sweep is their holder. It says what it saw, and
// sets no status.
#ifndef SWEEP_SWEEP_H
#define SWEEP_SWEEP_H

#include "judge/observation.h"
#include "sweep/batches.h"

typedef struct Sweep Sweep;
struct Sweep {
    Batches batches; // set its arena, its setting and its jobs; end it afterwards
    double seconds;  // it goes on with further random checks until they have passed
    // As a step of a case, it holds failures against known.ini, and may be given a kind of check
    // that the language lacks.
    bool is_for_matrix;
    bool keeps_others; // if it is interrupted, the checks outside the sample still run plainly
    Strings regimes;   // as lot_add_regimes() takes them
    // Asked before any further checks are made, for the findings so far. May be NULL.
    Checks (*find_faults)(void *context);
    // Told of each part as soon as it has a result, and of a wrong one again once its answer is
    // settled. `check` does not outlast the call. May be NULL.
    void (*on_part)(void *context, size_t index, Check check, bool is_settled);
    void *context;

    // Filled in as it runs.
    Part *parts;
    size_t part_count;
    Checks planned; // the parts after these are there because there was time left, or for a finding
    size_t values, failed, refused, interpreted, ran;
    Strings limits;     // a phrase for each size beyond which the runtime compiles nothing
    const char *advice; // as Generator.advise gives it
    Checks pioneers; // those that were the first to reach some code, while the lane keeps coverage
    size_t late_pioneers; // how many of them came after the planned ones
    const Lot *lot;       // private
};

// The observation has no audit; see sweep_audit().
Observation sweep_run(Sweep *sweep);

// Runs more checks, as parts after all the others. False if they could not be run.
bool sweep_run_lot(Sweep *sweep, const Lot *lot, Error *error);

Watch sweep_audit(const Sweep *sweep);

const char *sweep_totals(const Sweep *sweep); // "9 checks in 3 programs, of which 1 failed"

#endif
