#include "codegen/codegen.h"
#include "base/path.h"
#include "base/signals.h"
#include "cli/sweeps.h"
#include "codegen/review.h"
#include "route/notes.h"
#include "route/workspace.h"

#include <stdio.h>
#include <stdlib.h>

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

static int finish_cell(const Workspace *workspace, const Review *review)
{
    fputs(review->report, stdout);
    if (review->wrong)
        notes_add(workspace->notes, "wrong", review->wrong);
    else if (review->known)
        notes_add(workspace->notes, "expected", review->known);
    else if (review->unsupported)
        notes_add(workspace->notes, "unsupported", review->unsupported);
    return review->wrong || review->known ? EXIT_UNEXPECTED : 0;
}

// As a step of a case, it judges the cell's own lane, and shrinks nothing.
static int run_in_cell(const SweepCommand *command, const char *folder)
{
    Arena *arena = command->invocation->arena;
    Error *error = &command->invocation->error;
    Workspace workspace;
    if (!workspace_load(arena, folder, &workspace, error))
        return cli_fail(error, EXIT_TROUBLE);
    Lane lane = workspace_lane(arena, &workspace);
    CodegenRequest request = request_of(command);
    request.is_for_matrix = true;
    Review review;
    signals_catch_interrupts();
    if (codegen_review(arena, &lane, &request, path_join(arena, workspace.folder, "batches"),
                       &review, error))
        return finish_cell(&workspace, &review);
    notes_add(workspace.notes, "trouble", error->text);
    return cli_fail(error, EXIT_TROUBLE);
}

int command_codegen(Invocation *invocation)
{
    CodegenFlags flags = {.kinds.arena = invocation->arena};
    SweepCommand command = {invocation, .own = &flags, .make_generator = make_generator,
                            .make_lot = make_lot, .release = codegen_release};
    const Option table[] = {
        {"--minutes", 0, "M", "go on with random programs until this long has passed",
         .number = &command.minutes},
        {"--kind", 0, "NAMES", "only these kinds of program, such as shift,random",
         .list = &flags.kinds},
        {0},
    };
    sweeps_start(&command, table);
    if (!codegen_check_kinds(invocation->arena, &flags.kinds, &invocation->error))
        return cli_fail(&invocation->error, EXIT_USAGE);
    const char *cell = getenv(WORKSPACE_VARIABLE);
    if (cell && !invocation->selection.targets.count)
        return run_in_cell(&command, cell);
    return sweeps_run(&command);
}
