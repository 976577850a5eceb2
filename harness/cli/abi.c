#include "abi/abi.h"
#include "cli/sweeps.h"

static bool make_generator(const SweepCommand *command, const Lane *lane, Sweep *sweep,
                           Error *error)
{
    Arena *arena = command->invocation->arena;
    const char **native_flags = command->own;
    sweep->scope =
        format(arena, "%zu signatures%s", command->count, command->minutes ? " and more" : "");
    sweep->limits = abi_limits(arena, lane);
    return abi_generator(arena, lane, (AbiRequest){command->seed, command->count, *native_flags},
                         &sweep->generator, error);
}

static Lot make_lot(const SweepCommand *command, const Generator *generator)
{
    return abi_checks(command->invocation->arena, generator);
}

static bool review_lane(const SweepCommand *command, const Lane *lane, const char *folder,
                        Review *review, Error *error)
{
    return abi_review(command->invocation->arena, lane, folder, review, error);
}

int command_abi(Invocation *invocation)
{
    const char *native_flags = "";
    SweepCommand command = {
        invocation,           .own = &native_flags,  .make_generator = make_generator,
        .make_lot = make_lot, .review = review_lane, .release = abi_release};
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
