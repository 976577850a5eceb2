// Runs a program under the recorder on qemu-user, through qemu's gdb stub.
#ifndef EVIDENCE_STUB_H
#define EVIDENCE_STUB_H

#include "evidence/cpu.h"
#include "route/route.h"

// Writes the recorder's record to the file `record`, and qemu's log of system calls to `calls`.
// A program that outlasts launch->seconds is recorded as hung, and has TIMED_OUT.
bool stub_watch(Arena *arena, const Workspace *workspace, const Launch *launch, const Cpu *cpu,
                const char *record, const char *calls, Outcome *outcome, Error *error);

#endif
