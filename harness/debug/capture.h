// Learning what a case's first %run would start, so that another process can start it under gdb
// with the user's terminal, whatever the RUN line redirects. The script runs in MODE_CAPTURED.
#ifndef DEBUG_CAPTURE_H
#define DEBUG_CAPTURE_H

#include "debug/gdb.h"

typedef struct {
    Launch launch;
    Surroundings surroundings;
    const char *folder; // the current one
} Captured;

// For %run: saves the launch and its input, and calls the script off. Returns only if it fails.
void capture_save(Arena *arena, const Workspace *workspace, const Launch *launch, Error *error);

// For a `bringup debug` in the script. From here on, a step that fails does not end the script.
void capture_note_debugger(Arena *arena, const Workspace *workspace);

// For %cc and %compile. What is built after the debugger was asked for is not what it was asked
// for, so then this calls the script off, and does not return.
void capture_before_build(Arena *arena, const Workspace *workspace);

// Before the script is run again in the same workspace.
void capture_forget(Arena *arena, const Workspace *workspace);

bool capture_load(Arena *arena, const Workspace *workspace,
                  Captured *captured); // false if none was saved

#endif
