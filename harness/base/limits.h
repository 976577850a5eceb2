// How much a program, with all that it starts, may take.
#ifndef BASE_LIMITS_H
#define BASE_LIMITS_H

#include "base/arena.h"

// Each is in bytes, and 0 is no limit.
typedef struct {
    double output;
    double memory; // in use by all the descendants of the process that waits; on Linux
    double folder; // what its current folder holds; and the size of any one file that it writes
    double stack;  // what its stack may grow to, where that is to differ from the caller's
} Limits;

typedef enum { LIMIT_OUTPUT, LIMIT_MEMORY, LIMIT_FOLDER } Limit;

// Says that this one was overstepped, and how to raise it.
const char *limit_describe(Arena *arena, const Limits *limits, Limit which);

#endif
