// The expected-output files that existing test suites keep beside their programs.
#ifndef RUN_EXPECTED_H
#define RUN_EXPECTED_H

#include "route/workspace.h"

typedef struct {
    const char *path; // NULL if the program has none; it may be a special file or a broken link
    // Runs the program and leaves in %t.out what is to be compared, in that suite's way. It fails
    // if the program ends in a way that the file does not allow for.
    const char *command;
} Expected;

Expected expected_find(Arena *arena, const Workspace *workspace);

#endif
