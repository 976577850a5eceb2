// One connection to a remote target: a command that gives a shell there, through which the agent
// is installed and started.
#ifndef ROUTE_TRANSPORT_H
#define ROUTE_TRANSPORT_H

#include "suite/lane.h"

#include <sys/types.h>

typedef struct {
    const Settings *settings;
    const char *folder;  // private to the link
    const char *console; // a guest's log
    Arena arena;         // lasts as long as the connection
    int input, output;   // towards the agent, and from it; neither blocks
    Text sending, received;
    const char *greeting; // as FRAME_GREETING has it
    pid_t process;
} Transport;

// Set the first three fields, and zero the rest. On success the agent is waiting for frames, on a
// host that is what the target says. Close it either way.
bool transport_open(Transport *transport, Error *error);

// Gives the agent `seconds` to clear up, then kills every child of this process.
void transport_close(Transport *transport, double seconds);

bool transport_is_guest(const Transport *transport);

// The last that the command wrote on its standard error, after ": "; or "".
const char *transport_complaint(Transport *transport);

#endif
