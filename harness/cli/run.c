#include "run/run.h"
#include "base/clock.h"
#include "base/file.h"
#include "base/shell.h"
#include "base/signals.h"
#include "base/system.h"
#include "cli/cli.h"
#include "cli/progress.h"

#include <stdio.h>

enum { JOB_LIMIT = 256 };

typedef struct {
    const char *output;
    double jobs, timeout, cache_size;
    bool keep, no_evidence, no_cache, confirm;
} RunFlags;

static void parse(Invocation *invocation, RunFlags *flags)
{
    const Option table[] = {
        {"--jobs", 'j', "N", "cells at a time (default: the number of CPUs)",
         .number = &flags->jobs, .whole = true},
        {"--output", 'o', "DIR", "the run's folder (default: a dated one in reports/)",
         .text = &flags->output},
        {"--timeout", 0, "S", "seconds a cell, before the target's scale (default: 30)",
         .number = &flags->timeout},
        {"--keep", 0, NULL, "keep the files of cells that pass, too", .flag = &flags->keep},
        {"--no-explain", 0, NULL, "do not run failed cells again for evidence",
         .flag = &flags->no_evidence},
        {"--confirm", 0, NULL, "repeat failed cells on the next more faithful route",
         .flag = &flags->confirm},
        {"--no-cache", 0, NULL, "build everything afresh", .flag = &flags->no_cache},
        {"--cache-size", 0, "MIB", "the most that the build cache keeps (default: 1024)",
         .number = &flags->cache_size},
        {"--strict", 0, NULL, "make a feature that nothing declares an error",
         .flag = &invocation->selection.strict},
        {0},
    };
    cli_add_lane_options(invocation);
    cli_start(invocation, table);
}

static Schedule make_schedule(const Invocation *invocation, const RunFlags *flags)
{
    Arena *arena = invocation->arena;
    const char *timeout = flags->timeout ? format(arena, " --timeout %g", flags->timeout) : "";
    double jobs = flags->jobs ? flags->jobs : system_processors();
    return (Schedule){
        .jobs = jobs < JOB_LIMIT ? (size_t)jobs : JOB_LIMIT,
        .cell = {.timeout = flags->timeout ? flags->timeout : DEFAULT_TIMEOUT,
                 .keep = flags->keep,
                 .no_evidence = flags->no_evidence,
                 .program = shell_quote(arena, invocation->argv[0]),
                 .repeat_flags = format(arena, "%s%s", cli_lane_flags(invocation), timeout)},
        .observe = progress_observe};
}

static void print_report(const Results *results, const char *folder, const ProgressLine *progress)
{
    Text report = {.arena = results->arena};
    progress_end(progress);
    terminal_report(&report, results, folder, &progress->look);
    if (results->count < progress->planned)
        text_format(&report, "stopped early: %zu cells did not run\n",
                    progress->planned - results->count);
    printf("%s%.1f s; results are in %s\n", report.bytes, clock_now() - progress->started,
           path_shown(results->arena, folder));
    fflush(stdout);
}

static int run_plan(Invocation *invocation, const RunFlags *flags, const Plan *plan,
                    Journal *journal)
{
    ProgressLine progress = {
        .look = cli_look(), .planned = plan->cell_count, .started = clock_now()};
    Run run = {&invocation->suite,
               &invocation->selection,
               plan,
               make_schedule(invocation, flags),
               .command_line.arena = invocation->arena,
               .announce = cli_announce,
               .cache_size = flags->no_cache ? 0 : flags->cache_size,
               .confirm = flags->confirm};
    run.schedule.context = &progress;
    strings_add_all(&run.command_line, (const char *const *)invocation->argv);
    Results results;
    bool good = run_all(&run, journal, &results, &invocation->error);
    print_report(&results, journal->folder, &progress);
    int status = good ? results_exit_status(&results) : cli_fail(&invocation->error, EXIT_TROUBLE);
    results_free(&results);
    return status;
}

// Beside the nearest targets/ or cases/, so that a run from deep in a tree lands with the others.
static const char *reports_folder(Arena *arena, const Suite *suite)
{
    const char *here = path_real(arena, "."), *root = suite->roots.items[0];
    const char *shared = path_join(arena, root, "reports");
    return here && path_below(here, root) && is_folder(shared) ? shared : "reports";
}

int command_run(Invocation *invocation)
{
    RunFlags flags = {.cache_size = 1024};
    Plan plan;
    Journal journal;
    parse(invocation, &flags);
    if (!plan_make(&invocation->suite, &invocation->selection, &plan, &invocation->error))
        return cli_fail(&invocation->error, EXIT_USAGE);
    for (size_t i = 0; i < plan.warnings.count; i++)
        fprintf(stderr, "warning: %s\n", plan.warnings.items[i]);
    const char *reports = reports_folder(invocation->arena, &invocation->suite);
    if (!journal_open(invocation->arena, flags.output, reports, &journal, &invocation->error))
        return cli_fail(&invocation->error, EXIT_USAGE);
    signals_catch_interrupts();
    int status = run_plan(invocation, &flags, &plan, &journal);
    journal_close(&journal);
    if (signals_interrupted())
        signals_raise(signals_interrupted());
    return status;
}
