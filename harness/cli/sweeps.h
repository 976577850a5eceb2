// What `abi` and `codegen` share: their flags, their lanes, and the run's folder.
#ifndef CLI_SWEEPS_H
#define CLI_SWEEPS_H

#include "cli/cli.h"
#include "sweep/review.h"
#include "sweep/sweep.h"

#include <stdint.h>

typedef struct SweepCommand SweepCommand;
struct SweepCommand {
    Invocation *invocation;
    // From the flags. The count is of what the generator draws at random.
    uint64_t seed;
    size_t count;
    size_t jobs;
    bool no_shrink, no_cache;
    double minutes;
    const char *output, *baseline;

    void *own; // the subcommand's other flags
    // Sets the sweep's generator and its scope for the lane. False for bad configuration.
    bool (*make_generator)(const SweepCommand *command, const Lane *lane, Sweep *sweep,
                           Error *error);
    Lot (*make_lot)(const SweepCommand *command, const Generator *generator);
    bool (*review)(const SweepCommand *command, const Lane *lane, const char *folder,
                   Review *review, Error *error);
    void (*release)(const Generator *generator); // may be NULL
};

// Parses the command line, with the flags in `table` besides those that all sweeps have. Exits
// after --help, and on an error.
void sweeps_start(SweepCommand *command, const Option *table);

// Sweeps each lane and prints the report. As a step of a case, and without -t, it reviews that
// cell's lane instead. Returns the exit status.
int sweeps_run(SweepCommand *command);

#endif
