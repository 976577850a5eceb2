// Reading where the plugin landed its events, and telling whether that was enough.
#ifndef INTERRUPT_HITS_H
#define INTERRUPT_HITS_H

#include "judge/observation.h"
#include "plugin/interrupt_format.h"
#include "suite/lane.h"

typedef struct {
    Hits hits;
    uint64_t *keys; // of the instructions that were tried, in order, each once
    size_t key_count;
    uint64_t *missed; // those of them that were never hit
    size_t missed_count;
    uint64_t *ran; // the keys of all that ran
    size_t ran_count;
    Landing last;              // the one that was tried last
    const char *module, *text; // of that; no module if it was generated
} Landings;

// Sets a lane that has the plugin to land events there, once it is under one.
void hits_aim(Arena *arena, Lane *lane, LandingPart part);

Landings hits_read(Arena *arena, const char *folder);

// Clean, or why the program's passing shows too little. An `optional` event need not be heeded.
// With none of the code under test run, it is "not asked".
Watch hits_judge(Arena *arena, const Hits *hits, bool is_optional);

// The same over all of a program's events, of which one at least must have landed.
Watch hits_conclude(Watch all);

#endif
