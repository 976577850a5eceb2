#include "results/merge.h"
#include "base/clock.h"
#include "base/path.h"
#include "cli/outputs.h"
#include "results/read.h"

static bool read_runs(Invocation *invocation, const char *output, Results *runs)
{
    Arena *arena = invocation->arena;
    const Strings *folders = &invocation->selection.paths;
    if (!folders->count || !output)
        return fail(&invocation->error, "give the runs and a folder: bringup merge DIR... -o DIR");
    for (size_t i = 0; i < folders->count; i++) {
        if (!results_read(arena, folders->items[i], &runs[i], &invocation->error))
            return false;
        if (equal(path_real(arena, runs[i].folder), path_real(arena, output)))
            return fail(&invocation->error,
                        "%s is one of the runs, and would be overwritten; choose another with -o",
                        output);
    }
    return shards_check(runs, folders->count, &invocation->error);
}

static int write_merged(Invocation *invocation, const Results *runs, Journal *journal)
{
    Error *error = &invocation->error;
    double started = clock_now();
    Results merged = {invocation->arena, .folder = journal->folder};
    results_merge(runs, invocation->selection.paths.count, &merged);
    bool good = journal_begin(journal, merged.about, &merged, error);
    if (good)
        good = results_write(&merged, journal->folder, error);
    int status = outputs_finish(&merged, NULL, started, good, error);
    results_free(&merged);
    journal_close(journal);
    return status;
}

int command_merge(Invocation *invocation)
{
    const char *output = NULL;
    cli_start(
        invocation,
        (Option[]){{"--output", 'o', "DIR", "the merged run's folder", .text = &output}, {0}});
    size_t count = invocation->selection.paths.count;
    Results *runs = arena_alloc(invocation->arena, (count + 1) * sizeof *runs);
    Journal journal;
    int status;
    if (read_runs(invocation, output, runs) && outputs_open(invocation, output, &journal))
        status = write_merged(invocation, runs, &journal);
    else
        status = cli_fail(&invocation->error, EXIT_USAGE);
    for (size_t i = 0; i < count; i++)
        results_free(&runs[i]);
    return status;
}
