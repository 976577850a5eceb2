// A link shares one connection to a remote target among all the cells of a run. It is a process of
// its own, the relay, which cells reach through a socket (see channel.h). It connects at once, and
// again when a cell wants it after a loss. It goes when its parent does, however that ends.
#ifndef ROUTE_LINK_H
#define ROUTE_LINK_H

#include "suite/lane.h"

#include <sys/types.h>

typedef struct {
    const char *folder; // the setting "link" of the lanes that use it
    pid_t relay;
    int lifeline;
} Link;

// `settings` give the host and the compiler for the agent. A guest's console goes to the file
// `console`, or to one that goes with the link if that is NULL.
bool link_open(Arena *arena, const Settings *settings, const char *console, Link *link,
               Error *error);

// Returns once the host has been cleared up. Close links in the reverse of the order of opening,
// after any process that was forked since has gone.
void link_close(Link *link);

#endif
