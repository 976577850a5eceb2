// What the commands that fill a run's folder share.
#ifndef CLI_OUTPUTS_H
#define CLI_OUTPUTS_H

#include "cli/cli.h"
#include "results/diff.h"
#include "results/journal.h"
#include "run/about.h"
#include "run/cell.h"

enum { JOB_LIMIT = 256 };

#define STAY_RED_HELP "with --baseline: go on failing until a regression is mended or listed"

// Opens `folder`, or if that is NULL a new dated one.
bool outputs_open(Invocation *invocation, const char *folder, Journal *journal);

const char *outputs_latest(const Invocation *invocation); // the newest of the dated ones

// Removes all but the newest `count` of the dated ones, and never one of the `spared` folders.
void outputs_prune(const Invocation *invocation, size_t count, const Strings *spared);

typedef struct {
    const Results *results;
    DiffScope scope;
} Baseline;

void outputs_tell_gaps(const Results *results); // on standard error

// Writes the reports and prints one, with `error` unless all was `good`. Returns the exit status,
// which a `baseline` (may be NULL) decides.
int outputs_finish(const Results *results, const Baseline *baseline, double started, bool good,
                   Error *error);

// `timeout` 0 is the default one.
CellOptions cli_cell_options(const Invocation *invocation, const char *folder, double timeout);
CommandLine cli_command_line(const Invocation *invocation);

#endif
