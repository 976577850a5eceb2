// One target, made ready for a command that runs the user's own program in the current folder.
#ifndef CLI_SINGLE_H
#define CLI_SINGLE_H

#include "cli/cli.h"
#include "route/workspace.h"
#include "setup/ready.h"

typedef struct {
    Lane *lane;          // set once the usage has been found good
    Workspace workspace; // saved
    Readiness readiness;
} Single;

// Without -t, the target is that of the cell whose script this is called from, and `lane` stays
// NULL; or else the one whose CPU the ELF file `program` (may be NULL) is for. Start
// with a zeroed `single`, and close it either way. Closing passes on an interrupt.
bool single_open(Invocation *invocation, const char *program, Single *single);
void single_close(Single *single);

#endif
