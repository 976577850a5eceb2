// Getting a runtime's tree to a remote target. A host keeps each build between runs, in a folder
// that is named for the tree's path here and for its contents.
#ifndef ROUTE_SHIP_H
#define ROUTE_SHIP_H

#include "route/channel.h"
#include "route/workspace.h"

// Does nothing if the lane has no such tree, or this connection has been sent it.
bool ship_runtime(Arena *arena, const Workspace *workspace, Channel *channel, Error *error);

// Where ship_runtime() has put it.
const char *ship_destination(Arena *arena, const Workspace *workspace, const Channel *channel);

#endif
