#include "run/run.h"
#include "base/clock.h"
#include "base/signals.h"
#include "base/system.h"
#include "cli/outputs.h"
#include "cli/progress.h"

#include <stdio.h>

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

static int run_plan(Invocation *invocation, const RunFlags *flags, const Plan *plan,
                    Journal *journal)
{
    ProgressLine progress = {
        .look = cli_look(), .planned = plan->cell_count, .started = clock_now()};
    double jobs = flags->jobs ? flags->jobs : system_processors();
    Schedule schedule = {.jobs = jobs < JOB_LIMIT ? (size_t)jobs : JOB_LIMIT,
                         .cell = cli_cell_options(invocation, journal->folder, flags->timeout),
                         .observe = progress_observe,
                         .context = &progress};
    schedule.cell.keep = flags->keep;
    schedule.cell.no_evidence = flags->no_evidence;
    Run run = {&invocation->suite,
               &invocation->selection,
               plan,
               schedule,
               cli_command_line(invocation),
               cli_announce,
               .cache_size = flags->no_cache ? 0 : flags->cache_size,
               .confirm = flags->confirm};
    Results results;
    bool good = run_all(&run, journal, &results, &invocation->error);
    progress_end(&progress);
    int status =
        outputs_finish(&results, journal->folder, progress.started, good, &invocation->error);
    results_free(&results);
    return status;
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
    if (!outputs_open(invocation, flags.output, &journal))
        return cli_fail(&invocation->error, EXIT_USAGE);
    signals_catch_interrupts();
    int status = run_plan(invocation, &flags, &plan, &journal);
    journal_close(&journal);
    if (signals_interrupted())
        signals_raise(signals_interrupted());
    return status;
}
