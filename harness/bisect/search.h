// The two searches. They know nothing of what is being tried.
#ifndef BISECT_SEARCH_H
#define BISECT_SEARCH_H

#include "base/arena.h"

typedef enum {
    SIDE_BEFORE, // the change that is looked for has not happened
    SIDE_AFTER,
    SIDE_SKIP, // this one cannot tell
    SIDE_STOP, // give up the search
} Side;

// `left` is about how many more questions there will be.
typedef Side AskPoint(void *context, size_t point, size_t left);
typedef Side AskSubset(void *context, const bool *chosen, size_t left);

typedef struct {
    size_t before, after; // all between them were skipped; they are neighbours if none was
} Boundary;

// Point 0 is known to be before, and point `count` after. Without skips it asks at most
// ceil(log2 count) times. False if it was stopped.
bool search_ordered(Arena *arena, size_t count, AskPoint *ask, void *context, Boundary *boundary);

// None of the items is known to be before, and all of them after. Sets `chosen` to a subset that is
// after, and from which no one item can be taken away and leave it so. Early items are preferred.
bool search_subset(Arena *arena, size_t count, AskSubset *ask, void *context, bool *chosen);

#endif
