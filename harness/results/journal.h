// A run's folder while the run lasts. journal.jsonl has a line about the run, then a line for each
// cell as it ends.
#ifndef RESULTS_JOURNAL_H
#define RESULTS_JOURNAL_H

#include "results/results.h"

// The file that marks a folder as a run's, and is locked while the run lasts.
#define JOURNAL_LOCK ".bringup-lock"

typedef struct {
    const char *folder; // absolute
    const char *path;
    int file, lock;
} Journal;

// Takes the folder for this run alone, making it if need be. Refuses one in which bringup would
// overwrite files that it did not write. NULL means a new dated folder below `reports`.
bool journal_open(Arena *arena, const char *folder, const char *reports, Journal *journal,
                  Error *error);

// Replaces what an earlier run left by the first line, and by the cells of `earlier` (may be NULL).
bool journal_begin(Journal *journal, const json_t *about, const Results *earlier, Error *error);
bool journal_append(Journal *journal, const char *line, Error *error);
void journal_close(Journal *journal);

#endif
