// The routes that stay on this machine: native, qemu-user and stand-in.
#ifndef ROUTE_LOCAL_H
#define ROUTE_LOCAL_H

#include "route/route.h"

// Each is as route_run().
bool native_run(Arena *arena, const Workspace *workspace, const Launch *launch, Outcome *outcome,
                Error *error);
bool emulated_run(Arena *arena, const Workspace *workspace, const Launch *launch, Outcome *outcome,
                  Error *error);

// What either would start.
Command local_command(Arena *arena, const Workspace *workspace, const Launch *launch);

// qemu's option for its plugin, with a new log if the program is audited. NULL if no tool is on.
const char *local_plugin_options(Arena *arena, const Workspace *workspace);

// Runs a shell command here, with the cell's notes in reach.
bool local_shell(Arena *arena, const Workspace *workspace, const char *code, Outcome *outcome,
                 Error *error);

// The settings to give qemu. The dynamic linker's are meant for the guest, and would act on qemu itself.
Strings guest_environment(Arena *arena, const Strings *settings);

#endif
