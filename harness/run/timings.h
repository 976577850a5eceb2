// How long the slower cells took when they last ran, so that the slowest can start first. It is
// one file in the cache. Losing it, or a race between two runs to write it, costs only time.
#ifndef RUN_TIMINGS_H
#define RUN_TIMINGS_H

#include "suite/plan.h"

#include <stdint.h>

typedef struct {
    uint64_t key;
    float seconds; // negative once a newer figure replaces it
} Timing;

typedef struct {
    Arena *arena;
    const char *path;
    Timing *stored, *fresh; // the stored ones are sorted by key
    size_t stored_count, fresh_count;
    bool changed;
} Timings;

Timings timings_load(Arena *arena, const char *cache);

// For a cell that is not on file, a guess from the time that it is allowed.
double timings_expect(const Timings *timings, const Cell *cell);

void timings_note(Timings *timings, const Cell *cell, double seconds);
void timings_save(const Timings *timings);

#endif
