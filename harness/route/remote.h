// The routes that go through the agent: ssh and vm.
#ifndef ROUTE_REMOTE_H
#define ROUTE_REMOTE_H

#include "route/channel.h"
#include "route/route.h"

// As route_run(). Where the workspace has no link, one is made for this call alone.
bool remote_run(Arena *arena, const Workspace *workspace, const Launch *launch, Outcome *outcome,
                Error *error);

// As route_hold().
bool remote_hold(Arena *arena, const Workspace *workspace, Hold *hold, Error *error);

bool remote_exists(Arena *arena, const Workspace *workspace, const Hold *hold, const char *path);

// As route_release().
Loss remote_release(Arena *arena, const Workspace *workspace, Hold *hold, Error *error);

// What a guest has written on its console since the hold began; printable.
const char *remote_console(Arena *arena, const Hold *hold);

#endif
