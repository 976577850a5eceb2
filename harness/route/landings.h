// Starting a program so that qemu's plugin lands an event on its instructions.
#ifndef ROUTE_LANDINGS_H
#define ROUTE_LANDINGS_H

#include "route/route.h"

bool landings_are_on(const Workspace *workspace);

// Tells the plugin which of the program's own code is under test, and gives the launch the event's
// library and a qemu that runs one instruction at a time.
bool landings_prepare(Arena *arena, const Workspace *workspace, Launch *launch, Error *error);

Strings landings_plugin_options(Arena *arena,
                                const Workspace *workspace); // names and values in turn

#endif
