#include "cli/sweeps.h"

#include "base/clock.h"
#include "base/path.h"
#include "base/signals.h"
#include "base/system.h"
#include "cache/cache.h"
#include "cli/outputs.h"
#include "results/read.h"
#include "route/notes.h"
#include "run/about.h"
#include "setup/ready.h"
#include "sweep/baseline.h"

#include <stdio.h>
#include <stdlib.h>

enum { COUNT_LIMIT = 1000000, DEFAULT_COUNT = 200, CACHE_MEGABYTES = 1024 };

void sweeps_start(SweepCommand *command, const Option *table)
{
    Invocation *invocation = command->invocation;
    const char *seed = "1", *count = NULL;
    double jobs = system_processors(), number = DEFAULT_COUNT;
    const Option shared[] = {
        {"--seed", 0, "N", "which random ones (default: 1)", .text = &seed},
        {"--count", 0, "N", "how many to draw (default: 200)", .text = &count},
        {"--minutes", 0, "M", "go on with random ones until this long has passed",
         .number = &command->minutes},
        {"--baseline", 0, "DIR", "fail only on findings that that sweep did not have",
         .text = &command->baseline},
        {"--output", 'o', "DIR", "the run's folder (default: a dated one in reports/)",
         .text = &command->output},
        {"--jobs", 'j', "N", "processes at a time (default: the number of CPUs)", .number = &jobs,
         .whole = true},
        {"--no-shrink", 0, NULL, "only say which ones fail", .flag = &command->no_shrink},
        {"--no-cache", 0, NULL, "build everything afresh", .flag = &command->no_cache},
        {0},
    };
    cli_add_lane_options(invocation);
    cli_add_audit_option(invocation);
    options_add(&invocation->options, shared);
    cli_start(invocation, table);
    char *end;
    command->seed = strtoull(seed, &end, 0);
    bool is_count = (!count || parse_number(count, &number)) && number >= 0 &&
                    number <= COUNT_LIMIT && number == (int)number;
    if (end == seed || *end || !is_count) {
        error_set(&invocation->error, "--seed needs a whole number, and --count one up to %d",
                  COUNT_LIMIT);
        exit(cli_fail(&invocation->error, EXIT_USAGE));
    }
    command->count = (size_t)number;
    command->jobs = jobs < JOB_LIMIT ? (size_t)jobs : JOB_LIMIT;
}

static void release(const SweepCommand *command, const Sweep *sweep)
{
    if (command->release && sweep->generator.context)
        command->release(&sweep->generator);
}

static bool plan_sweeps(const SweepCommand *command, Plan *plan, Error *error)
{
    Invocation *invocation = command->invocation;
    Selection *selection = &invocation->selection;
    if (!selection->targets.count || selection->paths.count)
        return fail(error, "give a target and a runtime: bringup %s -t TARGET -r RUNTIME",
                    invocation->subcommand->name);
    if (!selection->runtimes.count)
        selection->runtimes = split_words(invocation->arena, "c");
    if (!plan_lanes(&invocation->suite, selection, plan, error))
        return false;
    for (size_t i = 0; i < plan->lane_count; i++) {
        const Lane *lane = plan->lanes[i];
        if (plan->lane_count == 1 && lane->unavailable)
            return fail(error, "%s: %s", lane->target->name, lane->unavailable);
        if (plan->lane_count == 1 && !lane->route->runs_programs)
            return fail(error, "%s runs nothing on the build-only route; give --host %s=DEST",
                        lane->target->name, lane->target->name);
        if (!lane->route->runs_programs)
            plan->lanes[i]->unavailable = lane->route->meaning;
        Sweep trial = {0};
        bool good = command->make_generator(command, lane, &trial, error);
        release(command, &trial);
        if (!good)
            return false;
    }
    return true;
}

static bool sweep_lane(const SweepCommand *command, Lane *lane, Journal *journal, Results *results)
{
    Invocation *invocation = command->invocation;
    Sweep sweep = {.suite = &invocation->suite,
                   .lane_options = &invocation->selection.lane,
                   .lane = lane,
                   .seconds = command->minutes * 60,
                   .jobs = command->jobs,
                   .shrink = !command->no_shrink,
                   .cell = cli_cell_options(invocation, journal->folder, 0),
                   .announce = cli_announce};
    if (!command->no_cache)
        cache_enable(invocation->arena, lane, journal->folder);
    bool good = command->make_generator(command, lane, &sweep, &invocation->error);
    if (good && !lane->unavailable && !lane->trouble)
        sweep.lot = command->make_lot(command, &sweep.generator);
    if (good)
        good = sweep_run(&sweep, journal, results, &invocation->error);
    release(command, &sweep);
    return good;
}

// A sweep that could not be run has shown nothing, whatever the baseline had.
static int judge_by_baseline(const Results *baseline, const Results *results)
{
    Strings lines = findings_new(results->arena, baseline, results);
    printf("Since %s: %zu new finding%s\n", baseline->folder, lines.count,
           lines.count == 1 ? "" : "s");
    for (size_t i = 0; i < lines.count; i++)
        printf("  %s\n", lines.items[i]);
    for (EACH(const ResultEntry, entry, results->cells, results->count))
        if (!lines.count && entry->status == STATUS_UNRESOLVED && ends_with(entry->name, "/sweep"))
            return EXIT_TROUBLE;
    return lines.count ? EXIT_UNEXPECTED : 0;
}

static int sweep_lanes(const SweepCommand *command, const Plan *plan, const Results *baseline,
                       Journal *journal)
{
    Invocation *invocation = command->invocation;
    Arena *arena = invocation->arena;
    Error *error = &invocation->error;
    double started = clock_now();
    CommandLine command_line = cli_command_line(invocation);
    Readiness readiness = lanes_ready(&invocation->suite, &invocation->selection.lane, plan,
                                      journal->folder, cli_announce);
    Results results = {arena, .folder = journal->folder,
                       .about = about_run(plan, &command_line,
                                          path_join(arena, journal->folder, "cells/.versions"))};
    bool good = journal_begin(journal, results.about, NULL, error);
    for (size_t i = 0; i < plan->lane_count && good && !signals_interrupted(); i++)
        good = sweep_lane(command, plan->lanes[i], journal, &results);
    lanes_release(&readiness);
    system_kill_children();
    cache_finish(arena, invocation->suite.cache, journal->folder, CACHE_MEGABYTES);
    json_object_set_new(results.about, "planned", json_integer((json_int_t)results.count));
    results_sort(&results);
    if (good)
        good = results_write(&results, journal->folder, error);
    int status = outputs_finish(&results, NULL, started, good, error);
    if (good && command->baseline)
        status = judge_by_baseline(baseline, &results);
    results_free(&results);
    return status;
}

static bool prepare(const SweepCommand *command, Plan *plan, Results *baseline, Journal *journal)
{
    Invocation *invocation = command->invocation;
    if (!plan_sweeps(command, plan, &invocation->error))
        return false;
    if (command->baseline &&
        !results_read(invocation->arena, command->baseline, baseline, &invocation->error))
        return false;
    return outputs_open(invocation, command->output, journal);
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
    Review review;
    signals_catch_interrupts();
    if (command->review(command, &lane, path_join(arena, workspace.folder, "batches"), &review,
                        error))
        return finish_cell(&workspace, &review);
    notes_add(workspace.notes, "trouble", error->text);
    return cli_fail(error, EXIT_TROUBLE);
}

int sweeps_run(SweepCommand *command)
{
    const char *cell = getenv(WORKSPACE_VARIABLE);
    if (cell && !command->invocation->selection.targets.count)
        return run_in_cell(command, cell);
    Plan plan;
    Journal journal;
    Results baseline = {0};
    int status;
    if (prepare(command, &plan, &baseline, &journal)) {
        signals_catch_interrupts();
        system_adopt_orphans();
        status = sweep_lanes(command, &plan, &baseline, &journal);
        journal_close(&journal);
    } else {
        status = cli_fail(&command->invocation->error, EXIT_USAGE);
    }
    results_free(&baseline);
    if (signals_interrupted())
        signals_raise(signals_interrupted());
    return status;
}
