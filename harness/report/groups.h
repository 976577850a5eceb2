// The failures that a reader is told of, each with those that failed in the same way.
#ifndef REPORT_GROUPS_H
#define REPORT_GROUPS_H

#include "results/results.h"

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

#endif
