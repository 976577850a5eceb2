// What `run` shows while it runs: one changing line on a terminal, a line a cell in a pipe.
#ifndef CLI_PROGRESS_H
#define CLI_PROGRESS_H

#include "report/terminal.h"

typedef struct {
    Look look;
    size_t planned, ended, unexpected;
    double started, drawn;
} ProgressLine;

// The observer of a Schedule, whose context is a ProgressLine.
void progress_observe(const ResultEntry *result, void *context);
void progress_end(const ProgressLine *progress);

#endif
