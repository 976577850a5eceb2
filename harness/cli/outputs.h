// What the commands that fill a run's folder share.
#ifndef CLI_OUTPUTS_H
#define CLI_OUTPUTS_H

#include "cli/cli.h"
#include "results/journal.h"
#include "run/cell.h"

enum { JOB_LIMIT = 256 };

// Opens `folder`, or if that is NULL a new dated one.
bool outputs_open(Invocation *invocation, const char *folder, Journal *journal);

// Prints the report, and `error` unless all was `good`. Returns the exit status.
int outputs_finish(const Results *results, const char *folder, double started, bool good,
                   Error *error);

// `timeout` 0 is the default one.
CellOptions cli_cell_options(const Invocation *invocation, const char *folder, double timeout);
Strings cli_command_line(const Invocation *invocation);

#endif
