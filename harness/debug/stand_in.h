// Symbols for the stand-in's XCOFF modules, which gdb cannot read.
#ifndef DEBUG_STAND_IN_H
#define DEBUG_STAND_IN_H

#include "route/workspace.h"

// Adds gdb commands that have `bringup helper symbols` called as each module is loaded.
void stand_in_watch_modules(Arena *arena, const Workspace *workspace, const char *name,
                            Text *script);

// For that helper. It gives gdb the functions of the latest module, and a breakpoint if `name` is
// one of them, with $start and $size set.
bool stand_in_describe_module(Arena *arena, const Workspace *workspace, const char *name,
                              Error *error);

#endif
