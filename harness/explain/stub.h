// Runs a program under the witness on qemu-user, through qemu's gdb stub.
#ifndef EXPLAIN_STUB_H
#define EXPLAIN_STUB_H

#include "explain/cpu.h"
#include "route/route.h"

// Writes the witness's record to the file `record`, and qemu's log of system calls to `calls`.
// A program that outlasts launch->seconds is recorded as hung, and has TIMED_OUT.
bool stub_watch(Arena *arena, const Site *site, const Launch *launch, const Cpu *cpu,
                const char *record, const char *calls, Outcome *outcome, Error *error);

#endif
