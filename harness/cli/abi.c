#include "abi/abi.h"
#include "cli/sweeps.h"

static bool make_generator(const SweepCommand *command, const Lane *lane, Generator *generator,
                           Error *error)
{
    const char **native_flags = command->own;
    AbiRequest request = {command->seed, command->count, *native_flags, command->is_for_matrix};
    return abi_generator(command->invocation->arena, lane, request, generator, error);
}

int command_abi(Invocation *invocation)
{
    const char *native_flags = "";
    SweepCommand command = {invocation, .count = 300, .own = &native_flags,
                            .make_generator = make_generator};
    const Option table[] = {
        {"--native-cflags", 0, "FLAGS", "add flags to the compiler for C's side alone",
         .text = &native_flags},
        {0},
    };
    sweeps_start(&command, table);
    if (!command.count) {
        error_set(&invocation->error, "--count needs a number above 0");
        return cli_fail(&invocation->error, EXIT_USAGE);
    }
    return sweeps_run(&command);
}
