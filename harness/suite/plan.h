// The cells of a run: which case goes on which lane, and after which other cells.
#ifndef SUITE_PLAN_H
#define SUITE_PLAN_H

#include "suite/catalogue.h"
#include "suite/lane_maker.h"

typedef struct {
    Strings paths;
    Strings targets;  // none: the default ones; "all" stands for every one
    Strings runtimes; // NAME or NAME:VARIANT; none: the default ones
    LaneOptions lane;
    size_t shard, shard_count; // from 1; both 0 for the whole
    bool strict;               // a feature that nothing declares is an error
} Selection;

typedef struct {
    const Case *subject;
    const Lane *lane;
    size_t *needs; // indexes of earlier cells
    size_t need_count;
    bool is_only_needed; // by other cells, and was not itself asked for
} Cell;

typedef struct {
    Lane **lanes; // those that have a cell, by target
    size_t lane_count;
    Cell *cells;
    size_t cell_count;
    Strings warnings;
    const Selection *selection; // that it was made from; or NULL
    // Of the whole selection, before it was cut to a shard. They are NULL from plan_lanes().
    const char *fingerprint, *targets;
    const char *shard; // "2/4"; or NULL
} Plan;

// False for bad usage or configuration, and if no case is selected.
bool plan_make(const Suite *suite, const Selection *selection, Plan *plan, Error *error);

// The lanes of a selection, whatever its cases are.
bool plan_lanes(const Suite *suite, const Selection *selection, Plan *plan, Error *error);

bool selection_has_in_shard(const Selection *selection, const char *name, const char *target,
                            const char *runtime);

// Why the cell cannot run, whatever the others do; NULL if it can.
const char *cell_unsupported(Arena *arena, const Cell *cell);

#endif
