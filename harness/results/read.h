// Opening a stored run.
#ifndef RESULTS_READ_H
#define RESULTS_READ_H

#include "results/results.h"

// `path` is a run's folder, or its results.json. A run that was killed has only its journal, and
// is read from that; of two lines for one cell the later counts. The cells come sorted, and
// results->folder is set. A file that is damaged or of a newer format is an error. Call
// results_free() either way.
bool results_read(Arena *arena, const char *path, Results *results, Error *error);

// When the run started, without reading its cells if that can be helped. "" if it does not say.
const char *results_read_start(Arena *arena, const char *path);

// Adds a journal's cells as they come. A torn last line is passed over.
bool results_parse_journal(const char *path, FILE *file, Results *results, Error *error);

#endif
