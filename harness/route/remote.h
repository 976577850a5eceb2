// The routes that go through the agent: ssh and vm.
#ifndef ROUTE_REMOTE_H
#define ROUTE_REMOTE_H

#include "route/channel.h"
#include "route/route.h"

// As route_run(). Where the site's settings name no link, one is made for this call alone.
bool remote_run(Arena *arena, const Site *site, const Launch *launch, Outcome *outcome,
                Error *error);

// Held from before a cell's clock starts until it is judged, so that connecting, booting and
// shipping the runtime cost the cell no time, and no loss of the link goes unnoticed.
typedef struct {
    Channel *channel;
    size_t console_start;
} Hold;

// False if the host cannot be had; hold->channel->loss then says whether to try again.
bool remote_hold(Arena *arena, const Site *site, Hold *hold, Error *error);

bool remote_exists(Arena *arena, const Site *site, const Hold *hold, const char *path);

// Removes the cell's files from the host. Returns how the link was lost meanwhile, if it was.
Loss remote_release(Arena *arena, const Site *site, Hold *hold, Error *error);

// What a guest has written on its console since the hold began; printable.
const char *remote_console(Arena *arena, const Hold *hold);

#endif
