// Where this machine's paths are on a remote host, and which of its files a command needs there.
// A mirrored path is the same path below the agent's folder.
#ifndef ROUTE_PATHS_H
#define ROUTE_PATHS_H

#include "route/channel.h"
#include "route/workspace.h"

typedef struct {
    Arena *arena;
    const char *mirror;                  // on the host, the root of all that is mirrored
    const char *shipped, *shipped_there; // the runtime's tree, here and there; "" if none
    const char *work;      // the cell's own folder, which is mirrored even inside that tree
    const char *installed; // bringup's own data
    Strings folders;       // a path in one of these is this machine's
    Strings named;         // the files and folders here that rewritten text named
} Paths;

Paths paths_make(Arena *arena, const Workspace *workspace, const Channel *channel);

const char *paths_there(const Paths *paths, const char *local);

// An argument or a variable, with each of this machine's paths in it rewritten. A whole argument
// that names a file here, outside the system's folders, counts as this machine's too.
const char *paths_rewrite(Paths *paths, const char *text);

// Moves `pending` to the result with the host's paths turned back. Unless `last`, it leaves an end
// that may be the start of such a path.
Text paths_restore(const Paths *paths, Arena *arena, Text *pending, bool last);

// Adds to `named` what is in its folders and what its C files #include. False past a limit.
bool paths_close_over(Paths *paths, Error *error);

#endif
