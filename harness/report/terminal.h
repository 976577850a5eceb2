// A run as text, for a terminal or a pipe.
#ifndef REPORT_TERMINAL_H
#define REPORT_TERMINAL_H

#include "report/look.h"
#include "results/results.h"

// "FAIL  arm-hf (qemu-user)  invoke/x.c", with no line end.
void terminal_heading(Text *out, const ResultEntry *result, const Look *look);

// The cause and the evidence, as indented lines.
void terminal_explanation(Text *out, const Explanation *explanation);

// A summary of each target, the matrix, each failure, and the totals.
void terminal_report(Text *out, const Results *results, const char *folder, const Look *look);

#endif
