// A copy of a suite's files, in which its tests run, so that the suite itself is never written to.
// The cells of one lane share it, and the first to need it makes it.
#ifndef RUN_SUITE_COPY_H
#define RUN_SUITE_COPY_H

#include "route/workspace.h"
#include "suite/test_suite.h"

#define SUITE_COPIES "cells/.suites" // below a run's folder

typedef struct {
    const TestSuite *tests; // NULL if there is to be no copy
    const char *folder;     // stands for the suite's own, and has its name
    const char *prepare;    // a shell command that is run in it once; or ""
} SuiteCopy;

const char *suite_copy_place(Arena *arena, const TestSuite *tests, const Workspace *workspace);

// The workspace must have been saved, since `prepare` may use its helpers.
bool suite_copy_make(Arena *arena, const SuiteCopy *copy, const Workspace *workspace, Error *error);

#endif
