// What the files that run one cell share.
#ifndef RUN_JOB_H
#define RUN_JOB_H

#include "run/cell.h"

// One try of a cell.
typedef struct {
    Observation seen;
    Notes notes;
    Cause breach; // that the audit saw
    Explanation interruption;
} Try;

// What stays the same through the tries of a cell.
typedef struct {
    Arena *arena;
    const Cell *cell;
    const CellOptions *options;
    Workspace workspace;
    Script script;
    Expectations expected;
    double timeout;
} Job;

Try job_attempt(const Job *job); // cell.c

// interrupted.c: under --interrupt, runs a try that ended well again, and adds what came of that.
void job_interrupt(const Job *job, Try *try);

#endif
