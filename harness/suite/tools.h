// Where a lane's tools and runtime are, in the cache or elsewhere, and which are missing.
#ifndef SUITE_TOOLS_H
#define SUITE_TOOLS_H

#include "suite/lane.h"

// The steps of lane_make(), in order. A runtime with a `binary` needs a copy of itself that is
// built for the target: the one `given` with --runtime-root, or else Debian's, or the host's.
void tools_name_folders(Arena *arena, Lane *lane);
void tools_look_for_cc(Arena *arena, Lane *lane); // for the feature target-cc
bool tools_choose_root(Arena *arena, const char *given, Lane *lane, Error *error);
void tools_name_download(Arena *arena, Lane *lane);
void tools_check(Arena *arena, Lane *lane);

// Of the guest that the target's `guest-builder` makes.
typedef enum { GUEST_HAS_NO_BUILDER, GUEST_UNMADE, GUEST_MADE } GuestState;
GuestState tools_guest_state(const Suite *suite, const Definition *target);

// Whether the runtime's `download` makes a build tree, which is then its root.
bool tools_downloads_tree(Arena *arena, const Lane *lane);

// Whether `given` is where the runtime was built, and not where it was installed.
bool tools_is_build_tree(Arena *arena, const Lane *lane, const char *given);

// The programs that the lane needs on this machine and does not find.
Strings lane_missing_programs(Arena *arena, const Lane *lane);

// The qemu command that the lane's route uses; "" if it uses none.
const char *lane_emulator(Arena *arena, const Lane *lane);

// Where `setup` puts the lane's conda packages; NULL if it has none.
const char *lane_conda_prefix(Arena *arena, const Lane *lane);

#endif
