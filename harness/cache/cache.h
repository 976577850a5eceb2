// Builds that are made once. A build is traced, and is kept only if the paths that it touched tell
// all that it depended on and all that it did. It is on only for lanes that cache_enable() was given.
#ifndef CACHE_CACHE_H
#define CACHE_CACHE_H

#include "route/route.h"

// Turns the cache on for a lane. Its locks are kept in `run_folder`.
void cache_enable(Arena *arena, Lane *lane, const char *run_folder);
void cache_finish(Arena *arena, const char *cache, const char *run_folder, double megabytes);

// As route_compile().
bool cache_compile(Arena *arena, const Workspace *workspace, const Strings *arguments,
                   Outcome *outcome, Error *error);

// Whether a runtime's %compile makes the same on every target, and may be kept.
bool cache_is_portable(const Workspace *workspace);

// Runs such a `command`, which writes `output`, unless some cell has already.
bool cache_portable_build(Arena *arena, const Workspace *workspace, const char *command,
                          const char *output, Outcome *outcome, Error *error);

#endif
