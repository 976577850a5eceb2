// The coverage of each lane that has one, as lines of text.
#ifndef REPORT_COVERAGE_H
#define REPORT_COVERAGE_H

#include "results/results.h"

void coverage_text(Text *out, const Results *results);

#endif
