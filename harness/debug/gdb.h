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

// The program uses this process's standard input and error, and writes its output to `output`
// under qemu, or to gdb's own elsewhere. The workspace must have been saved. Finish it either way.
bool gdb_prepare(Arena *arena, const Workspace *workspace, const Launch *launch, int output,
                 Gdb *gdb, Error *error);

// What a program gets in place of this process's own, on the routes that stay on this machine.
typedef struct {
    Strings environment; // all of it, but for the launch's
    const char *input;   // a file
} Surroundings;

// Under qemu, the program's errors go to `output` too.
bool gdb_prepare_in(Arena *arena, const Workspace *workspace, const Launch *launch,
                    const Surroundings *surroundings, int output, Gdb *gdb, Error *error);

// Runs the script. `seconds` 0 leaves the user at gdb's prompt afterwards. With `capture`, gdb's
// output is the outcome's; otherwise it goes to this process's streams.
bool gdb_run(Arena *arena, const Gdb *gdb, double seconds, bool capture, Outcome *outcome,
             Error *error);

void gdb_finish(Gdb *gdb);

const char *gdb_quote(Arena *arena, const char *path); // for `file` and the like

#endif
