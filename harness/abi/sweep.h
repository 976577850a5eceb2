// `bringup abi` on one lane: generate, check, shrink, and write the findings out as cells.
#ifndef ABI_SWEEP_H
#define ABI_SWEEP_H

#include "results/journal.h"
#include "run/cell.h"
#include "run/setup.h"

#include <stdint.h>

typedef struct {
    uint64_t seed;
    size_t count, jobs;
    bool shrink;
    const char *native_flags; // more for the compiler of C's side
    CellOptions cell;
    Announce *announce;
} Sweep;

// Whether the lane's runtime says how its signatures are spelt.
bool sweep_is_possible(Arena *arena, const Lane *lane, Error *error);

// Adds a cell for each signature and direction. Of failures that shrink alike the first is a FAIL,
// with the reproducer, and the rest are BLOCKED by it. The lane must have been made ready.
bool sweep_lane(const Sweep *sweep, const Lane *lane, Journal *journal, Results *results,
                Error *error);

#endif
