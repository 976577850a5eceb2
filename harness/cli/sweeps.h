// What `abi` and `codegen` share: their flags, their lanes, and the run's folder.
#ifndef CLI_SWEEPS_H
#define CLI_SWEEPS_H

#include "cli/cli.h"
#include "sweep/generator.h"

#include <stdint.h>

typedef struct SweepCommand SweepCommand;
struct SweepCommand {
    Invocation *invocation;
    // From the flags. The count is of what the generator draws at random.
    uint64_t seed;
    size_t count; // set it to its default first
    size_t jobs;
    bool no_shrink, no_cache, stays_red, keeps;
    double minutes;
    Strings regimes;
    const char *output, *baseline;

    void *own;          // the subcommand's other flags
    bool is_for_matrix; // it is a step of a case
    // False for bad configuration. The generator is to be released either way.
    bool (*make_generator)(const SweepCommand *command, const Lane *lane, Generator *generator,
                           Error *error);
};

// Parses the command line, with the flags in `table` besides those that all sweeps have. Exits
// after --help, and on an error.
void sweeps_start(SweepCommand *command, const Option *table);

// Sweeps each lane and prints the report. As a step of a case, and without -t, it sweeps that
// cell's lane, and hands the parts to the cell. Returns the exit status.
int sweeps_run(SweepCommand *command);

#endif
