// Putting places and generated code into an explanation.
#ifndef ORIGINS_TELLING_H
#define ORIGINS_TELLING_H

#include "origins/ledger.h"
#include "results/result.h"

enum { MOST_ORIGINS = 5 };

typedef struct {
    const Emitted **items;
    size_t count;
} Listing;

// Adds it as the next origin, unless there are enough or its function is among them. The first
// brings its source, or the way to get that. `why` is a phrase.
void tell_origin(Arena *arena, const Place *place, const char *why, Explanation *explanation);

// The generated instructions that first ran in that turn, each once, in the order in which they did.
Listing turn_listing(Arena *arena, const Ledger *ledger, const Turn *turn);

// Sets the evidence's `emitted` to as much of the listing as lies around `marked`, which may be NULL.
// Returns that part.
Listing tell_listing(Arena *arena, Listing listing, const Emitted *marked, size_t most,
                     EvidenceSummary *evidence);

#endif
