// Running a failed cell again under the plugin, to find what emitted the instruction that did wrong.
#ifndef DIAGNOSE_TRACING_H
#define DIAGNOSE_TRACING_H

#include "diagnose/trial.h"
#include "evidence/evidence.h"

// The cell's own lane; or for a remote one, its twin under qemu-user if that has the same runtime.
Lane tracing_lane(Arena *arena, const Laboratory *laboratory, const Cell *cell);

void tracing_say_why_not(Arena *arena, const char *why, Explanation *explanation);

// For a crash in generated code, or a death at start-up, whose explanation has no origins yet.
// `laboratory` may be NULL.
void trace_crash(Arena *arena, const FailedCell *failed, const Laboratory *laboratory,
                 const Evidence *evidence, Explanation *explanation);

// `audited` is the lane on which the audit saw the breach.
void trace_breach(Arena *arena, const FailedCell *failed, const Lane *audited,
                  Explanation *explanation);

#endif
