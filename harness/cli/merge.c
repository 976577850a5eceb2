#include "results/merge.h"
#include "base/clock.h"
#include "base/path.h"
#include "cli/outputs.h"
#include "results/carried.h"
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
    Strings warnings = {.arena = arena};
    if (!shards_check(runs, folders->count, &warnings, &invocation->error))
        return false;
    for (size_t i = 0; i < warnings.count; i++)
        fprintf(stderr, "warning: %s\n", warnings.items[i]);
    return true;
}

static int write_merged(Invocation *invocation, const Results *runs, const Baseline *baseline,
                        bool stays_red, Journal *journal)
{
    Error *error = &invocation->error;
    double started = clock_now();
    Results merged = {invocation->arena, .folder = journal->folder};
    results_merge(runs, invocation->selection.paths.count, &merged);
    if (baseline)
        carried_take(&merged, baseline->results);
    if (baseline && stays_red)
        diff_note_unmended(&merged, baseline->results, (DiffScope){0});
    bool good = journal_begin(journal, merged.about, &merged, error);
    if (good)
        good = results_write(&merged, journal->folder, error);
    int status = outputs_finish(&merged, baseline, started, good, error);
    results_free(&merged);
    journal_close(journal);
    return status;
}

int command_merge(Invocation *invocation)
{
    const char *output = NULL, *baseline_path = NULL;
    bool stays_red = false;
    const Option table[] = {
        {"--output", 'o', "DIR", "the merged run's folder", .text = &output},
        {"--baseline", 0, "DIR", "fail only on what has got worse since that run",
         .text = &baseline_path},
        {"--stay-red", 0, NULL, STAY_RED_HELP, .flag = &stays_red},
        {0},
    };
    cli_start(invocation, table);
    size_t count = invocation->selection.paths.count;
    Results *runs = arena_alloc(invocation->arena, (count + 1) * sizeof *runs);
    Journal journal;
    int status;
    Results before = {0};
    Baseline baseline = {.results = &before};
    bool opened = read_runs(invocation, output, runs);
    if (opened && baseline_path)
        opened = results_read(invocation->arena, baseline_path, &before, &invocation->error);
    if (opened)
        opened = outputs_open(invocation, output, &journal);
    if (opened)
        status =
            write_merged(invocation, runs, baseline_path ? &baseline : NULL, stays_red, &journal);
    else
        status = cli_fail(&invocation->error, EXIT_USAGE);
    for (size_t i = 0; i < count; i++)
        results_free(&runs[i]);
    results_free(&before);
    return status;
}
