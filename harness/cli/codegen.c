#include "codegen/codegen.h"
#include "base/suggest.h"
#include "cli/sweeps.h"

static bool make_generator(const SweepCommand *command, const Lane *lane, Generator *generator,
                           Error *error)
{
    const Strings *kinds = command->own;
    CodegenRequest request = {*kinds, command->seed, command->count, command->is_for_matrix};
    return codegen_generator(command->invocation->arena, lane, &request, generator, error);
}

int command_codegen(Invocation *invocation)
{
    Strings kinds = {.arena = invocation->arena};
    SweepCommand command = {invocation, .count = 200, .own = &kinds,
                            .make_generator = make_generator};
    const Option table[] = {
        {"--kind", 0, "NAMES", "only these kinds of program, such as shift,random", .list = &kinds},
        {0},
    };
    sweeps_start(&command, table);
    for (size_t i = 0; i < kinds.count; i++)
        if (!check_choice(invocation->arena, "kind", kinds.items[i],
                          codegen_kind_names(invocation->arena), &invocation->error))
            return cli_fail(&invocation->error, EXIT_USAGE);
    return sweeps_run(&command);
}
