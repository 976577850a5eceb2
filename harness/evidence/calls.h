// Calls to the kernel or to libc, in the order in which a program made them.
#ifndef EVIDENCE_CALLS_H
#define EVIDENCE_CALLS_H

#include "base/text.h"

typedef struct {
    const char *name;  // as call_plain_name() gives it
    const char *text;  // with its arguments: "mmap(0, 0x1000, 0x3, 0x22, -1, 0)"
    const char *error; // in words; NULL if it worked
} Call;

typedef struct {
    Call *items;
    size_t count;
} Calls;

// Without what differs between targets: "mmap" for mmap2 and mmap64.
const char *call_plain_name(Arena *arena, const char *name);

// Takes a line such as `mmap(0, 4096) = -1 ENOMEM (Cannot allocate memory)`, or one with no result.
void calls_add(Arena *arena, Calls *calls, const char *line);

bool calls_have_failure(const Calls *calls);

// The first that failed in `here` and that worked in `there`; or NULL. With `in_step`, the two made the
// same calls in the same order, so each is set against its own counterpart. Otherwise that function
// must never have failed so there.
const Call *calls_first_refused(const Calls *here, const Calls *there, bool in_step);

#endif
