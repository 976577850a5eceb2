// The commands of a cell: its RUN lines, or its runtime's default way.
#ifndef RUN_SCRIPT_H
#define RUN_SCRIPT_H

#include "base/process.h"
#include "route/site.h"
#include "suite/case.h"

typedef struct {
    const char *written; // as in the case; NULL for a default step
    const char *command; // with substitutions made
    const char *failure; // how a reason for its failure starts: "RUN at line 3"
} Step;

typedef struct {
    Step *steps;
    size_t count;
    bool in_own_session; // so under bash, however simple it is; else it may share the caller's
} Script;

// False, with file and line, for an unknown substitution.
bool script_make(Arena *arena, const Case *subject, const Site *site, Script *script, Error *error);

// Runs the steps as one bash would, under the cell's limits, until one fails. Each is noted as it
// begins. False if they could not be started.
bool script_run(Arena *arena, const Script *script, const Site *site, double timeout,
                Outcome *outcome, Error *error);

bool script_mentions(const Script *script, const char *text);

#endif
