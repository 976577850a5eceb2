// Running a program, unchanged, so as to gather evidence: under ptrace where it has a kernel of its
// own, and through qemu's stub elsewhere. No core is written.
#ifndef EXPLAIN_WATCH_H
#define EXPLAIN_WATCH_H

#include "explain/evidence.h"
#include "route/route.h"

// As route_run(), but the program's output is passed on only once it has ended. Where it cannot be
// watched it still runs, and the evidence has a remark.
bool watch_run(Arena *arena, const Site *site, const Launch *launch, Outcome *outcome,
               Evidence *evidence, Error *error);

#endif
