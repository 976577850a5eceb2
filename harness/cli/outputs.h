// What the commands that fill a run's folder share.
#ifndef CLI_OUTPUTS_H
#define CLI_OUTPUTS_H

#include "cli/cli.h"
#include "results/journal.h"
#include "run/cell.h"

enum { JOB_LIMIT = 256 };

// Opens `folder`, or if that is NULL a new dated one.
bool outputs_open(Invocation *invocation, const char *folder, Journal *journal);

const char *outputs_latest(const Invocation *invocation); // the newest of the dated ones

typedef struct {
    const Results *results;
    bool partial; // as in DiffScope
} Baseline;

// Writes the reports and prints one, with `error` unless all was `good`. Returns the exit status,
// which a `baseline` (may be NULL) decides.
int outputs_finish(const Results *results, const Baseline *baseline, double started, bool good,
                   Error *error);

// `timeout` 0 is the default one.
CellOptions cli_cell_options(const Invocation *invocation, const char *folder, double timeout);
Strings cli_command_line(const Invocation *invocation);

#endif
