// Finding out why a cell failed, by running its script again with the failing step watched.
#ifndef RUN_INQUEST_H
#define RUN_INQUEST_H

#include "route/notes.h"
#include "route/route.h"
#include "run/script.h"

typedef struct {
    const Script *script;
    Notes notes;        // of the run that failed
    const char *output; // and its output
    bool hung;
    bool thorough; // as for unwind()
    double timeout;
} Failure;

// Returns an object with `cause` and `evidence`, or less, as JSON text; or NULL. The cell's folder
// is left as the failure left it.
const char *inquest_hold(Arena *arena, const Site *site, const Failure *failure);

// For %run: whether this call is one to watch, and route_run() for one that is.
bool inquest_wants(Arena *arena, const Site *site);
bool inquest_run(Arena *arena, const Site *site, Launch launch, Outcome *outcome, Error *error);

#endif
