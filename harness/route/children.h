// Running a program under qemu-user so that the programs which it starts run there too. proot puts
// the emulator before each, and needs neither root nor binfmt.
#ifndef ROUTE_CHILDREN_H
#define ROUTE_CHILDREN_H

#include "route/route.h"

// Whether proot is there, the target has another CPU than this machine, and the run is one that nothing else traces.
bool children_can_be_followed(Arena *arena, const Workspace *workspace);

// Whether the program takes a function from libc that starts another.
bool children_are_likely(Arena *arena, const char *program);

// As process_run() of `command`, which local_command() has made for the launch.
bool children_follow(Arena *arena, const Workspace *workspace, const Launch *launch,
                     Command command, Outcome *outcome, Error *error);

// `bringup helper wait FILE PROGRAM...`, which runs under proot. It writes to the file how the
// program ended, which proot's own exit status does not tell.
bool children_wait(Arena *arena, const char *file, const char *const *argv, Error *error);

#endif
