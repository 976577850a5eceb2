// A diff, as text and as JSON.
#ifndef REPORT_CHANGES_H
#define REPORT_CHANGES_H

#include "report/look.h"
#include "results/diff.h"

enum { MOST_CHANGES_LISTED = 100 };

typedef struct {
    const Diff *diff;
    const Results *before, *after;
} Contrast;

// With the command that would bisect the first regression, where both runs know their commit.
// It lists at most `most_good` of each kind of change that is not for the worse.
void changes_text(Text *out, const Contrast *contrast, size_t most_good, const Look *look);
json_t *changes_json(Arena *arena, const Contrast *contrast);

// The command that repeats the first change for the worse on a target, or with NULL on any; or NULL.
const char *changes_next(Arena *arena, const Diff *diff, const Results *after, const char *target);

// The cells that have got worse in this very run, and those that sum one up. The caller owns it.
json_t *changes_bad_news(Arena *arena, const Diff *diff);
// Of the cell that has this name on the lane of `neighbour`.
bool changes_is_bad_news(Arena *arena, const json_t *news, const ResultEntry *neighbour,
                         const char *name);

#endif
