// Running a program under qemu-user so that the programs which it starts run there too. proot puts
// the emulator before each, and needs neither root nor binfmt.
#ifndef ROUTE_CHILDREN_H
#define ROUTE_CHILDREN_H

#include "route/route.h"

// Whether proot is there, the target has another CPU than this machine, and the run is one that nothing else traces.
bool children_can_be_followed(Arena *arena, const Workspace *workspace);

// Whether the program takes a function from libc that starts another.
bool children_are_likely(Arena *arena, const char *program);

// `bringup helper follow FOLDER PROGRAM...`. It returns once the program has ended. A daemon that the
// program leaves lasts as long as the cell, and is checked for leaks until then.
bool children_follow(Arena *arena, const Workspace *workspace, const Strings *program,
                     Outcome *outcome, Error *error);

// `bringup helper wait PROGRAM...`, which runs under proot. It gets the program's streams over its
// standard input, and tells how the program ended, which proot's own exit status does not.
void children_wait(Arena *arena, const char *const *argv);

#endif
