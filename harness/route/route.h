// Building and running a target's programs, whatever the route.
#ifndef ROUTE_ROUTE_H
#define ROUTE_ROUTE_H

#include "base/process.h"
#include "route/channel.h"
#include "route/workspace.h"

typedef struct {
    Strings argv;
    Strings environment; // NAME=VALUE, on top of what the target gives a program
    double seconds;      // 0: the caller's own deadline covers it
    bool raw;            // its output is a protocol, in which a host's paths must stay as they are
    bool no_input;       // on a host, it is sent none of the standard input
} Launch;

// A program's bare name means the file of that name in the current folder, if there is one.
Launch launch_exactly(Arena *arena, const Launch *launch);

// Each uses this process's three streams and current folder.
// False means the harness's own trouble, which is no verdict on the program. A program that is
// not there exits 127, and error->text then says so.
bool route_run(Arena *arena, const Workspace *workspace, const Launch *launch, Outcome *outcome,
               Error *error);
bool route_compile(Arena *arena, const Workspace *workspace, const Strings *arguments,
                   Outcome *outcome, Error *error);

// Held from before a cell's clock starts until it is judged, so that connecting, booting and
// shipping the runtime cost the cell no time, and no loss of the link goes unnoticed.
typedef struct {
    Channel *channel;
    size_t console_start;
} Hold;

// False if the target cannot be had; hold->channel->loss then says whether to try again.
bool route_hold(Arena *arena, const Workspace *workspace, Hold *hold, Error *error);
// Removes the cell's files from the target. Returns how the link was lost meanwhile, if it was.
Loss route_release(Arena *arena, const Workspace *workspace, Hold *hold, Error *error);

// The shell command that route_compile() would run; NULL if it compiles on a remote host.
const char *route_local_compile_command(Arena *arena, const Workspace *workspace,
                                        const Strings *arguments);

#endif
