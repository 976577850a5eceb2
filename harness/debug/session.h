// Running a program under gdb to the entry of a function, or of a method that its runtime compiles.
#ifndef DEBUG_SESSION_H
#define DEBUG_SESSION_H

#include "debug/fault.h"

typedef struct {
    const char *name;
    bool batch;     // list the registers and the code, in place of leaving the user at the prompt
    double seconds; // for a batch

    const char *scope, *member; // for a method: the two groups of the runtime's `debug-method`
    const char *listing;        // a batch's; else ""

    // gdb passes on the faults that a runtime may make on purpose. If the program then dies, the
    // session fails with `died_of_passed_fault` set. Find the fault, and run it again with that.
    bool died_of_passed_fault;
    const Fault *fault; // NULL the first time
} Session;

// Finds what kind of name it is, and for a method adds to the workspace's options and environment.
bool session_configure(Arena *arena, Workspace *workspace, Session *session, Error *error);

// False if the name is never reached. Changes the current folder to the program's.
bool session_run(Arena *arena, const Workspace *workspace, const Captured *captured,
                 Session *session, Error *error);

#endif
