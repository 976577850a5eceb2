// What a porter would dig out of headers, found by running the programs in platform/facts/.
#ifndef FACTS_FACTS_H
#define FACTS_FACTS_H

#include "setup/setup.h"

typedef struct {
    const char *name, *description, *macro, *type;
    const char *value;    // NULL if it is not established
    const char *why_not;  // if it is not
    const char *compiled; // if it is not, what the compiler alone tells; or NULL
    const char *seen;     // what a route that cannot be trusted for it gave; or NULL
} Fact;

typedef struct {
    const char *target;
    const Route *route;
    Fact *facts; // the same names, in the same order, for every target
    size_t count;
} FactSheet;

// A sheet for each selected target. False for bad usage or configuration.
bool facts_find(const Suite *suite, Selection selection, Announce *announce, FactSheet **sheets,
                size_t *count, Error *error);

void facts_table(Text *out, const FactSheet *sheets, size_t count);
void facts_header(Text *out, const FactSheet *sheet);
json_t *facts_json(const FactSheet *sheet); // the caller owns it

#endif
