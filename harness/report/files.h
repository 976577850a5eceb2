// matrix.html, matrix.md, junit.xml and results.tap.
#ifndef REPORT_FILES_H
#define REPORT_FILES_H

#include "results/diff.h"

typedef struct {
    const Results *runs; // sorted, and oldest first; the last is the one that is shown
    size_t run_count;
    const Diff *changes; // from the baseline to the last; or NULL
} Report;

// Each file appears whole or not at all.
bool report_write_files(const Report *report, const char *folder, Error *error);

#endif
