#ifndef CLI_EXEC_H
#define CLI_EXEC_H

#include "cli/cli.h"

int command_exec(Invocation *invocation);

#endif
