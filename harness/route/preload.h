// Libraries that bringup builds and has the target's dynamic linker load ahead of a program's own.
#ifndef ROUTE_PRELOAD_H
#define ROUTE_PRELOAD_H

#include "route/workspace.h"

// What to give the target's compiler. Empty if the target's flags cannot be split into words.
Strings preload_build_arguments(Arena *arena, const Workspace *workspace, const char *source,
                                const char *library);

// A path for the library that can stand in a list of those to preload, for as long as this process
// lasts. NULL if the route has none.
const char *preload_name(Arena *arena, const Workspace *workspace, const char *library);

// With that library first in LD_PRELOAD; unchanged if the file is not there.
Strings with_preloaded(Arena *arena, const Workspace *workspace, const Strings *settings,
                       const char *library);

#endif
