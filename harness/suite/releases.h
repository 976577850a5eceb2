// Which releases a lane's runtime and emulator come from. They are the features debian=NAME and
// qemu=MAJOR, by which a case says which versions have a bug.
#ifndef SUITE_RELEASES_H
#define SUITE_RELEASES_H

#include "suite/lane.h"
#include "suite/suite.h"

// Call it between applying the target's settings and the runtime's. `is_own_build` says that the
// runtime does not come from a package.
void releases_choose(const Suite *suite, const LaneOptions *options, bool is_own_build, Lane *lane);

// Call it once the runtime's settings are applied. --debian-suite outranks them.
void releases_apply(const Suite *suite, const LaneOptions *options, Lane *lane);

// Makes a native lane run the same programs under this machine's qemu-user, as its plugin needs.
void releases_emulate(Arena *arena, Lane *lane);

#endif
