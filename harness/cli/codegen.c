#include "codegen/codegen.h"
#include "cli/sweeps.h"
#include "codegen/review.h"

typedef struct {
    Strings kinds;
} CodegenFlags;

static CodegenRequest request_of(const SweepCommand *command)
{
    const CodegenFlags *flags = command->own;
    return (CodegenRequest){.kinds = flags->kinds, .seed = command->seed, .count = command->count};
}

static bool make_generator(const SweepCommand *command, const Lane *lane, Sweep *sweep,
                           Error *error)
{
    CodegenRequest request = request_of(command);
    sweep->inquire = true;
    return codegen_generator(command->invocation->arena, lane, &request, &sweep->generator, error);
}

static Lot make_lot(const SweepCommand *command, const Generator *generator)
{
    return codegen_checks(command->invocation->arena, generator);
}

static bool review_lane(const SweepCommand *command, const Lane *lane, const char *folder,
                        Review *review, Error *error)
{
    CodegenRequest request = request_of(command);
    request.is_for_matrix = true;
    return codegen_review(command->invocation->arena, lane, &request, folder, review, error);
}

int command_codegen(Invocation *invocation)
{
    CodegenFlags flags = {.kinds.arena = invocation->arena};
    SweepCommand command = {
        invocation,           .own = &flags,         .make_generator = make_generator,
        .make_lot = make_lot, .review = review_lane, .release = codegen_release};
    const Option table[] = {
        {"--kind", 0, "NAMES", "only these kinds of program, such as shift,random",
         .list = &flags.kinds},
        {0},
    };
    sweeps_start(&command, table);
    if (!codegen_check_kinds(invocation->arena, &flags.kinds, &invocation->error))
        return cli_fail(&invocation->error, EXIT_USAGE);
    return sweeps_run(&command);
}
