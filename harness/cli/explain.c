#include "cli/cli.h"

int command_explain(Invocation *invocation)
{
    cli_start(invocation, NULL);
    return EXIT_USAGE;
}
