// Finding the fault that a program died of, among those that it makes on purpose. gdb sees a fault
// only before the handler has run, so this takes a run of its own, watched as for evidence.
#ifndef DEBUG_FAULT_H
#define DEBUG_FAULT_H

#include "debug/capture.h"

typedef struct {
    const char *signal; // NULL if it recovered from every fault, or could not be watched
    long earlier;       // how many of that signal came before
} Fault;

// Runs the program, with its output dropped.
Fault fault_find(Arena *arena, const Workspace *workspace, const Captured *captured,
                 double seconds);

#endif
