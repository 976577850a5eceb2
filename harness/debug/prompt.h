// Leaving the user at gdb's prompt, where Ctrl-C stops the program and ends nothing.
#ifndef DEBUG_PROMPT_H
#define DEBUG_PROMPT_H

#include "debug/gdb.h"

// As gdb_run() with no deadline.
bool prompt_run(Arena *arena, const Workspace *workspace, const Gdb *gdb, Outcome *outcome,
                Error *error);

#endif
