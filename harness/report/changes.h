// A diff, as text and as JSON.
#ifndef REPORT_CHANGES_H
#define REPORT_CHANGES_H

#include "results/diff.h"

// With the command that would bisect the first regression, where both runs know their commit.
void changes_text(Text *out, const Diff *diff, const Results *before, const Results *after);
json_t *changes_json(Arena *arena, const Diff *diff, const Results *before, const Results *after);

#endif
