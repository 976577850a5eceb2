// `bringup report`.
#ifndef CLI_REPORT_H
#define CLI_REPORT_H

#include "cli/cli.h"

int command_report(Invocation *invocation);

#endif
