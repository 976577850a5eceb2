// Keeps a cell's folder, and the sources that it names, the same here and on a remote host.
#ifndef ROUTE_MIRROR_H
#define ROUTE_MIRROR_H

#include "route/paths.h"

// Before a call: sends what the host lacks. A workspace with no source has the user's own folder for
// its work, of which only the files that are named go.
bool mirror_push(Channel *channel, const Workspace *workspace, Paths *paths, Error *error);

// After a call: applies the changes that the agent sends, up to its "done". It writes only inside
// workspace->work, and never over a file that the host was not sent or that has changed here since.
bool mirror_pull(Channel *channel, const Workspace *workspace, const Paths *paths, Error *error);

#endif
