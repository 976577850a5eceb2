// Putting a target's program under gdb, on any route that runs code.
#ifndef DEBUG_GDB_H
#define DEBUG_GDB_H

#include "route/route.h"

typedef struct {
    // gdb's commands. gdb_prepare() leaves the program stopped at its first instruction; add more.
    Text script;
    const char *folder;  // private
    const char *program; // gdb itself
    pid_t stub;          // qemu, waiting for gdb; or 0
} Gdb;

// What a program gets in place of this process's own, on the routes that stay on this machine.
typedef struct {
    Strings environment; // all of it, but for the launch's
    const char *input;   // a file
} Surroundings;

// The program writes its output to `output` under qemu, or to gdb's own elsewhere. With no
// `surroundings` it uses this process's standard input and error; with them, under qemu, its errors go
// to `output` too. The workspace must have been saved. Finish it either way.
bool gdb_prepare(Arena *arena, const Workspace *workspace, const Launch *launch,
                 const Surroundings *surroundings, int output, Gdb *gdb, Error *error);

// Runs the script. `seconds` 0 leaves the user at gdb's prompt afterwards. With `capture`, gdb's
// output is the outcome's; otherwise it goes to this process's streams.
bool gdb_run(Arena *arena, const Gdb *gdb, double seconds, bool capture, Outcome *outcome,
             Error *error);

void gdb_finish(Gdb *gdb);

#endif
