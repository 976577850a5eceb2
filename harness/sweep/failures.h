// A sweep's failed checks, and which of them show one fault.
#ifndef SWEEP_FAILURES_H
#define SWEEP_FAILURES_H

#include "setup/setup.h"
#include "sweep/batches.h"

typedef struct {
    size_t part; // its place among the sweep's parts
    Check found, shrunk;
    const char *fault; // the name of what `shrunk` shows
    size_t leader;     // the failure that stands for it; its own index if none does
    bool is_news;      // the baseline does not have it
    // What it passes without, if that is why it follows its leader; else NULL.
    const char *cured_without;

    // While it is being shrunk.
    bool is_in_wave, has_been_shrunk, has_been_steered;
    Checks blends;      // that are simpler than `shrunk`, and are being tried
    size_t idle_rounds; // since it last became simpler
} FailedCheck;

typedef struct {
    FailedCheck *items;
    size_t count;
} FailedChecks;

// Points each failure at the first that shows the same fault.
void failures_group(const Batches *batches, FailedChecks *failures);

// What each finding has been shrunk to. `places` (may be NULL) gets the index of each one's leader.
Checks failures_faults(Arena *arena, const FailedChecks *failures, size_t **places);

bool fails_alike(const Answer *answer, const Answer *own); // `answer` may be NULL

#endif
