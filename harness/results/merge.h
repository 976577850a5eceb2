// Joining the shards of a run, and runs of different targets.
#ifndef RESULTS_MERGE_H
#define RESULTS_MERGE_H

#include "results/results.h"

// False, naming it, if a shard is missing, doubled, unfinished or from another run, or if the runs
// mix configurations. `warnings` is as for mixture_check().
bool shards_check(const Results *runs, size_t count, Strings *warnings, Error *error);

// `merged` needs its arena and folder. A cell that several ran counts once, with its worst status.
// The cells' logs are copied to the folder.
void results_merge(const Results *runs, size_t count, Results *merged);

#endif
