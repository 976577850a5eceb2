// qemu-user opens this machine's copy of any file that its sysroot lacks, and runs this machine's
// programs natively. This finds out when a program's result has come to depend on either, and says
// so in the cell's notes: "leak", or "unchecked" if it could not tell.
#ifndef ROUTE_LEAKS_H
#define ROUTE_LEAKS_H

#include "route/workspace.h"

typedef struct {
    const Workspace *workspace;
    const char *sysroot;
    Strings allowed; // folders whose files do not count
    bool has_leaked;
    // Of proot's log:
    bool is_opening, is_executing; // what the call does that it told of last
    Strings lacking;               // this machine's files that qemu has sought in the sysroot
} LeakCheck;

bool leaks_are_checked(Arena *arena, const Workspace *workspace);
LeakCheck leaks_begin(Arena *arena, const Workspace *workspace);

// Reads the log of `qemu -strace`. Returns whether the program had a child that the log does not
// follow to its end. `has_exited` is false if the program was killed.
bool leaks_read_qemu(LeakCheck *check, const char *trace, bool has_exited);

// Reads one line of what `proot -v 3` prints.
void leaks_read_proot(LeakCheck *check, const char *line);

// An own build must not load the system's copy of one of its `own-libraries`. The first adds to the
// environment what makes glibc's dynamic linker log what it loads, and returns the start of the
// logs' paths; or NULL, if there is nothing to check. The second reads and removes those logs.
const char *leaks_log_libraries(Arena *arena, const Workspace *workspace, Strings *environment);
void leaks_read_libraries(Arena *arena, const Workspace *workspace, const char *stem);

#endif
