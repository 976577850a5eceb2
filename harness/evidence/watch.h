// Running a program, unchanged, so as to record it: under ptrace where it has a kernel of its own,
// and through qemu's stub elsewhere. No core is written.
#ifndef EVIDENCE_WATCH_H
#define EVIDENCE_WATCH_H

#include "evidence/recording.h"
#include "route/route.h"

// As route_run(), but the program's output is passed on only once it has ended. Its recording is
// saved in `folder`. Where it cannot be watched it still runs, and the recording has a remark.
bool watch_run(Arena *arena, const Workspace *workspace, const Launch *launch, const char *folder,
               Outcome *outcome, Error *error);

#endif
