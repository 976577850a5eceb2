// Making the guest of a target that has a `guest-builder`, from a release on a mirror.
#ifndef SETUP_GUEST_H
#define SETUP_GUEST_H

#include "setup/setup.h"

// What --release and --mirror say. Either may be NULL.
typedef struct {
    const char *release, *mirror;
} GuestOrigin;

bool guest_has_builder(Arena *arena, const Lane *lane);

// Does nothing if the lane has no builder, or its guest was made from that origin. What `asked`
// leaves out is as it was the last time, or else as the target says. A guest that is there stays
// until the new one is whole.
bool guest_build(Arena *arena, const Lane *lane, GuestOrigin asked, Announce *announce,
                 Error *error);

#endif
