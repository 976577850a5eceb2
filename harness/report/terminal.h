// A run as text, for a terminal or a pipe.
#ifndef REPORT_TERMINAL_H
#define REPORT_TERMINAL_H

#include "report/changes.h"

// A summary of each target, the matrix, each failure, and the totals.
void terminal_report(Text *out, const Results *results, const Look *look);

// For a run with a baseline: the changes, each new failure in full, a line for each old one, and a
// line for each target.
void terminal_news(Text *out, const Results *shown, const Contrast *since, const Look *look);

#endif
