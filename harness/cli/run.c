#include "run/run.h"
#include "base/clock.h"
#include "base/folder.h"
#include "base/path.h"
#include "base/signals.h"
#include "base/system.h"
#include "cli/outputs.h"
#include "cli/progress.h"
#include "diagnose/diagnose.h"
#include "results/read.h"
#include "results/scope.h"

#include <stdio.h>
#include <stdlib.h>

enum { SHARD_LIMIT = 100000 };

typedef struct {
    const char *output, *shard, *baseline_folder, *revision;
    double jobs, timeout, cache_size, repeat, keep_runs;
    bool keep, no_evidence, no_cache, confirm, resume, rerun_failed, stays_red;
    bool extends_command;      // as in Run
    const char *baseline_path; // as in Run
    Results baseline, earlier;
} RunFlags;

static void add_options(Invocation *invocation, RunFlags *flags)
{
    const Option table[] = {
        {"--jobs", 'j', "N", "cells at a time (default: the number of CPUs)",
         .number = &flags->jobs, .whole = true},
        {"--output", 'o', "DIR", "the run's folder (default: a dated one in reports/)",
         .text = &flags->output},
        {"--timeout", 0, "S", "seconds a cell, before the target's scale (default: 30)",
         .number = &flags->timeout},
        {"--shard", 0, "K/N", "run the Kth of N parts", .text = &flags->shard},
        {"--baseline", 0, "DIR", "fail only on what has got worse since that run",
         .text = &flags->baseline_folder},
        {"--stay-red", 0, NULL, STAY_RED_HELP, .flag = &flags->stays_red},
        {"--revision", 0, "REV", "record the commit that is being tested",
         .text = &flags->revision},
        {"--resume", 0, NULL, "finish the run in -o DIR, or the latest", .flag = &flags->resume},
        {"--rerun-failed", 0, NULL, "the same, and run its failed and blocked cells again",
         .flag = &flags->rerun_failed},
        {"--repeat", 0, "N", "run each cell N times, and give its failure rate",
         .number = &flags->repeat, .whole = true},
        {"--keep", 0, NULL, "keep the files of cells that pass, too", .flag = &flags->keep},
        {"--keep-runs", 0, "N", "afterwards, remove all but the newest N runs in reports/",
         .number = &flags->keep_runs, .whole = true},
        {"--no-explain", 0, NULL, "do not run failed cells again for evidence",
         .flag = &flags->no_evidence},
        {"--confirm", 0, NULL, "repeat failed cells on the next more faithful route",
         .flag = &flags->confirm},
        {"--no-cache", 0, NULL, "build everything afresh", .flag = &flags->no_cache},
        {"--cache-size", 0, "MIB", "the most that the build cache keeps (default: 1024)",
         .number = &flags->cache_size},
        {"--strict", 0, NULL, "fail on any undeclared feature, and on anything that is not set up",
         .flag = &invocation->selection.strict},
        {0},
    };
    cli_add_lane_options(invocation);
    cli_add_watching_options(invocation);
    cli_add_coverage_option(invocation);
    options_add(&invocation->options, table);
}

static bool parse_words(Invocation *invocation, char **words)
{
    return options_parse(&invocation->options, words, false, &invocation->selection.paths,
                         &invocation->error);
}

// `command` is a command line as a run stores it.
static bool parse_stored(Invocation *invocation, const json_t *command)
{
    Strings words = {.arena = invocation->arena};
    for (size_t i = 2; i < json_array_size(command) && json_is_string(json_array_get(command, i));
         i++)
        strings_add(&words, json_string_value(json_array_get(command, i)));
    return !words.count || parse_words(invocation, (char **)words.items);
}

// What a stored run was asked for, as far as its command line is one of `run`.
static Selection selection_of(Arena *arena, const Results *run)
{
    Invocation other = {.arena = arena, .options.arena = arena, .selection.paths.arena = arena};
    RunFlags flags = {0};
    add_options(&other, &flags);
    parse_stored(&other, json_object_get(run->about, "command"));
    return other.selection;
}

static bool parse_earlier_commands(Invocation *invocation, RunFlags *flags)
{
    const json_t *about = flags->earlier.about, *resumed = json_object_get(about, "resumed");
    if (!parse_stored(invocation, json_object_get(about, "command")))
        return false;
    for (size_t i = 0; i < json_array_size(resumed); i++)
        if (!parse_stored(invocation, json_array_get(resumed, i)))
            return false;
    // reports/latest is by now this run itself.
    flags->baseline_folder = json_get_text(about, "baseline", flags->baseline_folder);
    return parse_words(invocation, invocation->argv + 2);
}

// Where this command selects nothing, it takes the earlier run's, with its own flags on top.
static bool take_up_earlier(Invocation *invocation, RunFlags *flags)
{
    Arena *arena = invocation->arena;
    Selection *selection = &invocation->selection;
    const char *folder = flags->output ? flags->output : outputs_latest(invocation);
    const char *journal = path_join(arena, folder, "journal.jsonl");
    // A run that was killed before it began has nothing to keep.
    if (flags->resume && flags->output && !is_file(journal))
        return true;
    if (!results_read(arena, is_file(journal) ? journal : folder, &flags->earlier,
                      &invocation->error))
        return false;
    bool rerun = flags->rerun_failed, good = true;
    flags->extends_command =
        !selection->paths.count && !selection->targets.count && !selection->runtimes.count;
    if (flags->extends_command)
        good = parse_earlier_commands(invocation, flags);
    flags->output = folder;
    flags->rerun_failed = rerun;
    return good;
}

static bool parse_shard(const char *text, Selection *selection, Error *error)
{
    char *end;
    selection->shard = strtoul(text, &end, 10);
    selection->shard_count = *end == '/' ? strtoul(end + 1, &end, 10) : 0;
    bool in_range = selection->shard && selection->shard <= selection->shard_count &&
                    selection->shard_count <= SHARD_LIMIT;
    if (*end || !in_range)
        return fail(error, "--shard needs K/N with K from 1 to N, such as 2/4, not '%s'", text);
    return true;
}

static bool read_baseline(Invocation *invocation, RunFlags *flags)
{
    Arena *arena = invocation->arena;
    const Results *earlier = &flags->earlier;
    flags->baseline_path = path_real(arena, flags->baseline_folder);
    // A run that is taken up by its whole command finds itself behind reports/latest.
    if (earlier->about && equal(flags->baseline_path, path_real(arena, earlier->folder))) {
        flags->baseline_path = json_get_text(earlier->about, "baseline", flags->baseline_path);
        flags->baseline_folder = flags->baseline_path;
    }
    return results_read(arena, flags->baseline_folder, &flags->baseline, &invocation->error);
}

static bool prepare(Invocation *invocation, RunFlags *flags, Plan *plan)
{
    Error *error = &invocation->error;
    Results *earlier = &flags->earlier;
    if ((flags->resume || flags->rerun_failed) && !take_up_earlier(invocation, flags))
        return false;
    if (flags->shard && !parse_shard(flags->shard, &invocation->selection, error))
        return false;
    if (flags->baseline_folder && !read_baseline(invocation, flags))
        return false;
    if (!plan_make(&invocation->suite, &invocation->selection, plan, error))
        return false;
    if (!earlier->about)
        return true;
    bool same_cells = equal(json_get_text(earlier->about, "selection", ""), plan->fingerprint) &&
                      equal(json_get_text(earlier->about, "shard", NULL), plan->shard);
    if (!same_cells)
        return fail(
            error, "%s holds a run of other cells; give the same paths, targets and flags, or none",
            flags->output);
    return true;
}

static void prune(const Invocation *invocation, const RunFlags *flags, const Journal *journal)
{
    Arena *arena = invocation->arena;
    const char *baseline = flags->baseline_path;
    if (baseline && !is_folder(baseline))
        baseline = path_folder(arena, baseline);
    Strings spared = strings_of(arena, WORDS(journal->folder, baseline));
    outputs_prune(invocation, (size_t)flags->keep_runs, &spared);
}

static int run_plan(Invocation *invocation, RunFlags *flags, const Plan *plan, Journal *journal)
{
    const Selection *selection = &invocation->selection;
    double started = clock_now();
    double jobs = flags->jobs ? flags->jobs : system_processors();
    Schedule schedule = {.jobs = jobs < JOB_LIMIT ? (size_t)jobs : JOB_LIMIT,
                         .cell = cli_cell_options(invocation, journal->folder, flags->timeout),
                         .on_start = progress_on_start,
                         .on_end = progress_on_end,
                         .on_result = progress_on_result};
    schedule.cell.keep = flags->keep;
    Laboratory laboratory = {&invocation->suite, &selection->lane,
                             path_join(invocation->arena, journal->folder, "cells/.alike")};
    schedule.cell.diagnose = flags->no_evidence ? diagnose_builds : diagnose;
    schedule.cell.laboratory = &laboratory;
    schedule.cell.repeat = (size_t)flags->repeat;
    Run run = {&invocation->suite,
               selection,
               plan,
               schedule,
               cli_command_line(invocation),
               progress_announce,
               .cache_size = flags->no_cache ? 0 : flags->cache_size,
               .confirm = flags->confirm,
               .revision = flags->revision,
               .baseline = flags->baseline_folder ? &flags->baseline : NULL,
               .stays_red = flags->stays_red && flags->baseline_folder,
               .baseline_path = flags->baseline_path,
               .earlier = flags->earlier.about ? &flags->earlier : NULL,
               .rerun_failed = flags->rerun_failed,
               .extends_command = flags->extends_command};
    Results results;
    remove_tree(laboratory.folder);
    progress_begin("cells", plan->cell_count, !flags->baseline_folder);
    progress_stage("getting the targets ready");
    bool good = run_all(&run, journal, &results, &invocation->error);
    remove_tree(laboratory.folder);
    if (!good)
        error_append(&invocation->error, "; once that is put right, --resume finishes the run");
    progress_end();
    Selection before = selection_of(invocation->arena, &flags->baseline);
    Baseline baseline = {&flags->baseline,
                         {.leaves_out = scope_leaves_out, .context = &(Scope){&before, selection}}};
    int status = outputs_finish(&results, flags->baseline_folder ? &baseline : NULL, started, good,
                                &invocation->error);
    if (good && selection->strict && json_object_get(results.about, "unmet"))
        status = EXIT_UNEXPECTED;
    results_free(&results);
    if (flags->keep_runs && good && !signals_interrupted())
        prune(invocation, flags, journal);
    return status;
}

int command_run(Invocation *invocation)
{
    RunFlags flags = {.cache_size = 1024};
    Plan plan;
    Journal journal;
    int status;
    add_options(invocation, &flags);
    cli_start(invocation, NULL);
    if (prepare(invocation, &flags, &plan) && outputs_open(invocation, flags.output, &journal)) {
        for (size_t i = 0; i < plan.warnings.count; i++)
            fprintf(stderr, "warning: %s\n", plan.warnings.items[i]);
        signals_catch_interrupts();
        status = run_plan(invocation, &flags, &plan, &journal);
        journal_close(&journal);
    } else {
        status = cli_fail(&invocation->error, EXIT_USAGE);
    }
    results_free(&flags.baseline);
    results_free(&flags.earlier);
    if (signals_interrupted())
        signals_raise(signals_interrupted());
    return status;
}
