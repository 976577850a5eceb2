// qemu-user opens this machine's copy of any file that its sysroot lacks, and without proot runs
// child programs natively. This finds out when a program's result has come to depend on either.
#ifndef ROUTE_LEAKS_H
#define ROUTE_LEAKS_H

#include "base/text.h"

typedef struct {
    const char *path; // NULL if there is none
    bool is_program;
    bool started_child; // whichever program that was
} Leak;

// The first file of this machine's that the system calls in `trace`, a log of qemu's, opened or
// executed in place of one in `sysroot`. NULL if there is none. Files in `allowed` folders, and
// those that only say which machine this is, do not count.
Leak leak_in_trace(Arena *arena, const char *trace, const char *sysroot, const Strings *allowed);

#endif
