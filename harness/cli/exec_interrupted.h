// What `exec --interrupt` does once the program has run well.
#ifndef CLI_EXEC_INTERRUPTED_H
#define CLI_EXEC_INTERRUPTED_H

#include "cli/single.h"
#include "route/route.h"

// `launch` is as the command line gave it. Returns the exit status.
int exec_interrupted(Invocation *invocation, const Single *single, Launch launch);

#endif
