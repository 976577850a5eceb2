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

typedef struct {
    Change *items;
    size_t count;
} ChangeList;

// Those of a kind that a report has room for.
ChangeList changes_to_list(Arena *arena, const Diff *diff, ChangeKind kind, size_t most);

// With the command that would bisect the first regression, where both runs know their commit.
// It lists at most `most_good` of each kind of change that is not for the worse.
void changes_text(Text *out, const Contrast *contrast, size_t most_good, const Look *look);
json_t *changes_json(Arena *arena, const Contrast *contrast);

// The command that repeats the first change for the worse on a target, or with NULL on any; or NULL.
const char *changes_next(Arena *arena, const Diff *diff, const Results *after, const char *target);

// How each cell has changed, unless it was only added. One that sums up a part which has got worse has
// too. The caller owns it.
json_t *changes_index(Arena *arena, const Diff *diff);
// Of the cell that has this name on the lane of `neighbour`; CHANGE_COUNT if it is not there.
ChangeKind changes_kind_of(Arena *arena, const json_t *index, const ResultEntry *neighbour,
                           const char *name);

#endif
