// The failures that a reader is told of, each with those that failed in the same way.
#ifndef REPORT_GROUPS_H
#define REPORT_GROUPS_H

#include "results/results.h"

enum { SHORT_LIST = 20 }; // one of at most this many is given whole

typedef struct {
    const ResultEntry *first;
    Strings alike; // the names of the others, which are on the same lane
} FailureGroup;

typedef struct {
    FailureGroup *items;
    size_t count;
} FailureGroups;

// A cell that only inherits its status is left out, and one bad file is not given for each target.
FailureGroups groups_find(Arena *arena, const Results *results);

// Those that a report has room for.
FailureGroups groups_to_list(Arena *arena, FailureGroups groups, size_t most);

// In a long list, a few parts stand for their file, so that one broken file hides no other. `seen` is
// an object that starts empty. True if this cell is one too many.
bool groups_crowds_out(Arena *arena, json_t *seen, const ResultEntry *cell);

#endif
