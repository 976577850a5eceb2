// Making a lane from a target, a runtime and the command line.
#ifndef SUITE_LANE_MAKER_H
#define SUITE_LANE_MAKER_H

#include "suite/lane.h"

// `runtime` is "NAME" or "NAME:VARIANT". False for bad usage or configuration; a lane that only
// lacks a tool is made, and is unavailable.
bool lane_make(const Suite *suite, const Definition *target, const char *runtime,
               const LaneOptions *options, Lane *lane, Error *error);

// Whether the target can take the route at all, set up or not. It has ssh once it has a host.
bool target_has_route(Arena *arena, const Definition *target, const LaneOptions *options,
                      const Route *route);

#endif
