// Getting what a lane needs: Debian and conda packages, a sysroot, and the target's own tools.
// What goes in the cache is made under a lock, and an interrupted attempt is never taken for done.
#ifndef SETUP_SETUP_H
#define SETUP_SETUP_H

#include "suite/plan.h"

// Told of each slow step before it starts.
typedef void Announce(const char *message);
Announce announce_nothing;

// Installs the lanes' Debian packages that are missing, with sudo if need be. Its script talks to
// the user directly.
bool setup_packages(const Suite *suite, const Plan *plan, Error *error);

// Removes each of the lane's folders in the cache that has lost a file or had one changed, so that
// it is made again. Lanes that were made before this do not know.
bool setup_discard_damaged(Arena *arena, const Lane *lane, Announce *announce, Error *error);

// Downloads into the cache. Needs no root.
bool setup_download(const Suite *suite, const Lane *lane, Announce *announce, Error *error);

// Runs the target's `prepare` command, unless that is done. Needs no network, so `run` does it too.
bool setup_prepare(Arena *arena, const Lane *lane, Announce *announce, Error *error);

// Makes qemu's plugin for the lane unless it is there, and lets the lane use it. A native lane then
// runs under qemu-user. False, with the reason, if it cannot have the plugin.
bool setup_plugin(Arena *arena, Lane *lane, Announce *announce, Error *error);

// As that, and sets the lane to run its programs under the audit.
bool setup_audit(Arena *arena, Lane *lane, Announce *announce, Error *error);

// As that, and sets the lane to interrupt what passes. `at` is as in LaneOptions.
bool setup_interrupt(Arena *arena, Lane *lane, const char *at, Announce *announce, Error *error);

// Unpacks a qemu that takes the plugin, for a machine whose own does not.
bool setup_plugin_emulator(const Suite *suite, const Lane *lane, Announce *announce, Error *error);
bool setup_has_plugin_emulator(Arena *arena, Lane lane); // whether that has one for this lane

#endif
