// matrix.html, matrix.md, junit.xml and results.tap.
#ifndef REPORT_FILES_H
#define REPORT_FILES_H

#include "report/history.h"
#include "results/diff.h"

typedef struct {
    const Results *shown; // sorted
    const PastRun *past;  // oldest first
    size_t past_count;
    const Diff *changes; // from the baseline to the shown run; or NULL
} Report;

// Each file appears whole or not at all.
bool report_write_files(const Report *report, const char *folder, Error *error);

#endif
