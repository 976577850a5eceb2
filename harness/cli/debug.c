#include "cli/cli.h"

int command_debug(Invocation *invocation)
{
    cli_start(invocation, NULL);
    return EXIT_USAGE;
}
