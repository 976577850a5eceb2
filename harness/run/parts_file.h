// How a step that is a sweep hands its parts, and what its watchers saw, to the cell that runs it.
#ifndef RUN_PARTS_FILE_H
#define RUN_PARTS_FILE_H

#include "judge/observation.h"
#include "route/workspace.h"

// Only the parts and the watches of `seen` count. The step should then exit 1 if a part failed.
bool parts_file_write(const Workspace *workspace, const Observation *seen, Error *error);

// Adds what the steps wrote, if any did. The cell then sums its parts.
void parts_file_read(Arena *arena, const Workspace *workspace, Observation *seen);

// The same for the explanation of one part that crashed, which `crash` names.
bool parts_file_write_crash(const Workspace *workspace, const Result *crash, Error *error);
bool parts_file_read_crash(Arena *arena, const Workspace *workspace, Result *crash);

// What the sweep's events hit, in all.
bool parts_file_write_hits(const Workspace *workspace, const Hits *hits, size_t count,
                           Error *error);
void parts_file_read_hits(Arena *arena, const Workspace *workspace, Explanation *explanation);

#endif
