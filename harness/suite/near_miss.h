// Telling a line that was meant to be a directive from prose and code.
#ifndef SUITE_NEAR_MISS_H
#define SUITE_NEAR_MISS_H

#include "suite/case.h"

typedef struct {
    const char *problem; // with its remedy; NULL if the line is no near miss
    int column;
} NearMiss;

// For a line with no keyword. `script` is the case's RUN lines, which may name check prefixes that
// look like keywords. If it is empty, a line that only a script would use is a near miss too.
NearMiss near_miss_find(Arena *arena, const char *line, const char *script);

#endif
