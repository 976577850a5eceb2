// The routes that stay on this machine: native, qemu-user and stand-in.
#ifndef ROUTE_LOCAL_H
#define ROUTE_LOCAL_H

#include "route/route.h"

// As route_run().
bool local_run(Arena *arena, const Site *site, const Launch *launch, Outcome *outcome,
               Error *error);

// What local_run() would start.
Command local_command(Arena *arena, const Site *site, const Launch *launch);

// Makes qemu log the guest's system calls, and returns the log's path. The caller removes it.
const char *local_trace_calls(Arena *arena, const Site *site, Command *command);

// Runs a shell command here, with the cell's notes in reach.
bool local_shell(Arena *arena, const Site *site, const char *code, Outcome *outcome, Error *error);

#endif
