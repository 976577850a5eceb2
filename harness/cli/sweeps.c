#include "cli/sweeps.h"

#include "abi/signature.h"
#include "base/clock.h"
#include "base/folder.h"
#include "base/path.h"
#include "base/shell.h"
#include "base/signals.h"
#include "base/suggest.h"
#include "base/system.h"
#include "cache/cache.h"
#include "cli/outputs.h"
#include "cli/progress.h"
#include "codegen/codegen.h"
#include "interrupt/hits.h"
#include "origins/coverage.h"
#include "results/carried.h"
#include "results/read.h"
#include "route/notes.h"
#include "run/about.h"
#include "run/parts_file.h"
#include "setup/ready.h"
#include "suite/regime.h"
#include "sweep/events.h"
#include "sweep/findings.h"
#include "sweep/regimes.h"
#include "sweep/reproducer.h"
#include "sweep/sweep.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { COUNT_LIMIT = 1000000, CACHE_MEGABYTES = 1024, MOST_LINES = 12 };
enum { CRASH_PATIENCE = 30 };

#define DEFAULT_SEED "1"

void sweeps_start(SweepCommand *command, const Option *table)
{
    Invocation *invocation = command->invocation;
    const char *seed = DEFAULT_SEED, *count = NULL;
    double jobs = system_processors(), number = (double)command->count;
    command->regimes.arena = invocation->arena;
    const Option shared[] = {
        {"--seed", 0, "N", "which random ones (default: 1)", .text = &seed},
        {"--count", 0, "N",
         format(invocation->arena, "how many to draw (default: %zu)", command->count),
         .text = &count},
        {"--minutes", 0, "M", "go on with random ones until this long has passed",
         .number = &command->minutes},
        {"--regime", 0, "NAMES",
         "try all under these regimes, or under none (default: a share under each)",
         .list = &command->regimes},
        {"--baseline", 0, "DIR", "fail only on what has got worse since that sweep",
         .text = &command->baseline},
        {"--stay-red", 0, NULL, STAY_RED_HELP, .flag = &command->stays_red},
        {"--output", 'o', "DIR", "the run's folder (default: a dated one in reports/)",
         .text = &command->output},
        {"--jobs", 'j', "N", "processes at a time (default: the number of CPUs)", .number = &jobs,
         .whole = true},
        {"--no-shrink", 0, NULL, "only say which ones fail", .flag = &command->no_shrink},
        {"--keep", 0, NULL, "keep the generated sources, in sources/ of the run's folder",
         .flag = &command->keeps},
        {"--no-cache", 0, NULL, "build everything afresh", .flag = &command->no_cache},
        {0},
    };
    cli_add_lane_options(invocation);
    cli_add_watching_options(invocation);
    cli_add_coverage_option(invocation);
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

// What the command line asked for, against which a baseline is held.
typedef struct {
    const SweepCommand *command;
    const Results *baseline; // or NULL
    Generator generator;     // any lane's; it has been released
    Strings extra;           // the failed parts that were tried only because there was time left
} Asked;

static bool check_kinds_of(Arena *arena, const Regime *regime, Error *error)
{
    Strings known = codegen_kind_names(arena);
    for (Direction direction = 0; direction < DIRECTION_COUNT; direction++)
        strings_add(&known, direction_name(direction));
    for (size_t i = 0; i < regime->kinds.count; i++)
        if (!check_choice(arena, "kind", regime->kinds.items[i], known, error))
            return fail_at(error, path_shown(arena, regime->kinds_setting->file),
                           regime->kinds_setting->line, 0, "%s", error->text);
    return true;
}

static bool check_regimes(const SweepCommand *command, const Plan *plan, Error *error)
{
    Arena *arena = command->invocation->arena;
    Strings names = strings_of(arena, WORDS(NO_REGIME)), all = strings_of(arena, WORDS(NO_REGIME));
    for (size_t i = 0; i < plan->lane_count; i++) {
        if (!regimes_check(arena, plan->lanes[i], &all, error))
            return false;
        Regimes regimes = regimes_of(arena, &plan->lanes[i]->settings);
        for (EACH(const Regime, regime, regimes.items, regimes.count)) {
            strings_add_once(&names, regime->name);
            if (!check_kinds_of(arena, regime, error))
                return false;
        }
    }
    for (EACH(const char *, name, command->regimes.items, command->regimes.count)) {
        if (!check_choice(arena, "regime", *name, all, error))
            return false;
        if (!strings_have(&names, *name))
            return fail(error, "the regime '%s' does not apply here; see its 'when' and 'emulator'",
                        *name);
    }
    return true;
}

static bool plan_sweeps(const SweepCommand *command, Plan *plan, Error *error)
{
    Invocation *invocation = command->invocation;
    Selection *selection = &invocation->selection;
    if (!selection->targets.count || selection->paths.count)
        return fail(error, "give a target and a runtime: bringup %s -t TARGET -r RUNTIME",
                    invocation->subcommand->name);
    if (selection->lane.interrupt && (command->regimes.count || command->minutes ||
                                      strchr(text_or(selection->lane.interrupt_at, ""), ':')))
        return fail(error, "a sweep that is interrupted takes no --regime, --minutes or KEY; use "
                           "--kind and --seed for other programs, and `run` for one instruction");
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
        Generator trial;
        bool good = command->make_generator(command, lane, &trial, error);
        trial.release(&trial);
        if (!good)
            return false;
    }
    return check_regimes(command, plan, error);
}

static bool sweep_lane(Asked *asked, Lane *lane, Journal *journal, Results *results)
{
    const SweepCommand *command = asked->command;
    Invocation *invocation = command->invocation;
    Hunt hunt = {.suite = &invocation->suite,
                 .lane_options = &invocation->selection.lane,
                 .lane = lane,
                 .generator = &asked->generator,
                 .seconds = command->minutes * 60,
                 .regimes = command->regimes,
                 .baseline = asked->baseline,
                 .jobs = command->jobs,
                 .shrink = !command->no_shrink,
                 .keeps_sources = command->keeps,
                 .cell = cli_cell_options(invocation, journal->folder, 0),
                 .announce = progress_announce,
                 .stage = progress_stage,
                 .count = progress_count};
    if (lane->state.is_interrupted)
        hits_aim(invocation->arena, lane, LAND_SAMPLE);
    if (!command->no_cache)
        cache_enable(invocation->arena, lane, journal->folder);
    bool good = command->make_generator(command, lane, &asked->generator, &invocation->error);
    if (good) {
        progress_begin(asked->generator.noun, 0, false);
        good = findings_hunt(&hunt, journal, results, &asked->extra, &invocation->error);
        progress_end();
    }
    asked->generator.release(&asked->generator);
    return good;
}

static bool leaves_out(const void *context, const Results *before, const Results *after,
                       const ResultEntry *old)
{
    const Generator *generator = &((const Asked *)context)->generator;
    Arena *arena = after->arena;
    const char *mark = strchr(old->name, REGIME_MARK), *name = old->name;
    if (strstr(name, STEERED_MARK))
        return true;
    if (mark &&
        !equal(results_flag(arena, before, "--regime"), results_flag(arena, after, "--regime")))
        return true;
    if (mark)
        name = copy_bytes(arena, name, (size_t)(mark - name));
    return !results_lane(after, old->target, old->runtime) || !generator->asks_for ||
           !generator->asks_for(generator, arena, name);
}

// What has come of a part that failed before tells more of the same failure.
static bool stems_from_old_failure(const Results *before, const ResultEntry *new)
{
    const char *mark = strstr(new->name, STEERED_MARK);
    if (!mark)
        mark = strchr(new->name, REGIME_MARK);
    if (!mark)
        return false;
    const char *name = copy_bytes(before->arena, new->name, (size_t)(mark - new->name));
    const ResultEntry *old = results_find(before, name, new->target, new->runtime);
    return old && status_is_red(old->status);
}

// Two sweeps with one seed and --minutes differ only in how far the clock let them get.
static bool came_by_chance(const void *context, const Results *before, const ResultEntry *new)
{
    const Asked *asked = context;
    if (stems_from_old_failure(before, new))
        return true;
    const char *seed = results_flag(before->arena, before, "--seed");
    return strings_have(&asked->extra, new->name) &&
           *results_flag(before->arena, before, "--minutes") &&
           results_lane(before, new->target, new->runtime) &&
           strtoull(*seed ? seed : DEFAULT_SEED, NULL, 0) == asked->command->seed;
}

// A sweep that could not tell has shown nothing, even where its baseline could not either.
static void note_gaps(Results *results)
{
    Arena *arena = results->arena;
    Strings gaps = {.arena = arena};
    for (EACH(const ResultEntry, cell, results->cells, results->count))
        if (!cell->is_part && cell->status == STATUS_UNRESOLVED)
            strings_add(&gaps,
                        format(arena, "the sweep of %s on %s is not whole: %s", cell->runtime,
                               cell->target, first_line(arena, cell->reason)));
    json_t *all = json_texts(&gaps);
    json_array_extend(all, json_object_get(results->about, "unmet"));
    if (gaps.count)
        json_object_set(results->about, "unmet", all);
    json_decref(all);
}

static int sweep_lanes(const SweepCommand *command, const Plan *plan, const Results *baseline,
                       Journal *journal)
{
    Invocation *invocation = command->invocation;
    Arena *arena = invocation->arena;
    Error *error = &invocation->error;
    double started = clock_now();
    CommandLine command_line = cli_command_line(invocation);
    remove_tree(path_join(arena, journal->folder, COVERAGE_MAPS));
    remove_tree(path_join(arena, journal->folder, SOURCES_FOLDER));
    Readiness readiness = lanes_ready(&invocation->suite, &invocation->selection.lane, plan,
                                      journal->folder, cli_announce);
    Results results = {arena, .folder = journal->folder,
                       .about = about_run(plan, &command_line,
                                          path_join(arena, journal->folder, "cells/.versions"))};
    Asked asked = {command, command->baseline ? baseline : NULL, .extra.arena = arena};
    Baseline since = {
        baseline, {.leaves_out = leaves_out, .came_by_chance = came_by_chance, .context = &asked}};
    json_object_set_new(results.about, "planned", json_integer((json_int_t)plan->lane_count));
    bool good = journal_begin(journal, results.about, NULL, error);
    for (size_t i = 0; i < plan->lane_count && good && !signals_interrupted(); i++)
        good = sweep_lane(&asked, plan->lanes[i], journal, &results);
    lanes_release(&readiness);
    system_kill_children();
    cache_finish(arena, invocation->suite.cache, journal->folder, CACHE_MEGABYTES);
    results_sort(&results);
    note_gaps(&results);
    if (good && invocation->selection.lane.coverage)
        good = coverage_finish(plan, journal->folder, results.about, error);
    carried_take(&results, baseline);
    if (command->baseline && command->stays_red)
        diff_note_unmended(&results, baseline, since.scope);
    if (good)
        good = results_write(&results, journal->folder, error);
    int status = outputs_finish(&results, command->baseline ? &since : NULL, started, good, error);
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

static void print_parts(const SweepCommand *command, const Sweep *sweep)
{
    const BatchSetting *setting = &sweep->batches.setting;
    size_t shown = 0;
    puts(sweep_totals(sweep));
    if (setting->generator->limits)
        puts(setting->generator->limits);
    for (EACH(const Part, part, sweep->parts, sweep->part_count))
        if (part->fate == FATE_FAILED && !part->expected && shown++ < MOST_LINES)
            printf("%s: %s\n", part->name, part->reason);
    if (sweep->advice)
        puts(sweep->advice);
    if (!sweep->failed)
        return;
    printf("For reproducers, give this run's flags to: bringup %s -t %s -r %s\n",
           shell_join(sweep->batches.arena, (const char *const *)command->invocation->argv + 1),
           setting->lane->target->name, setting->lane->label);
}

typedef struct {
    const Sweep *sweep;
    const char *name; // NULL until there is one
    Check check;
} FirstCrash;

// A sweep in a cell has only its planned checks, which last as long as it does.
static void note_crash(void *context, size_t index, Check check, bool is_settled)
{
    FirstCrash *first = context;
    const Part *part = &first->sweep->parts[index];
    bool can_be_explained =
        part->manner == MANNER_CRASH || check_is_interrupted(&first->sweep->batches, check);
    if (!first->name && is_settled && part->fate == FATE_FAILED && can_be_explained &&
        !part->expected)
        *first = (FirstCrash){first->sweep, part->name, check};
}

// The check runs alone and watched, and its recording becomes the cell's own.
static bool explain_crash(const FirstCrash *first, const Workspace *workspace, Error *error)
{
    const Batches *batches = &first->sweep->batches;
    const Lane *lane = batches->setting.lane;
    Arena *arena = batches->arena;
    CellOptions options = {path_join(arena, workspace->folder, "crash"), .timeout = CRASH_PATIENCE};
    Result crash = {first->name, lane->target->name, lane->label, .route = lane->route};
    const char *reason;
    if (reproduce(batches, first->check, &options, &reason, &crash) != REPRODUCTION_FAILED)
        return true;
    const char *folder = path_folder(arena, path_join(arena, options.folder, crash.log));
    // There is none if it did not fail again when watched.
    rename(path_join(arena, folder, "evidence"), workspace->evidence);
    strings_add(
        &crash.explanation.evidence.remarks,
        format(arena, "this is the failure of %s, run alone as %s", first->name, crash.source));
    return parts_file_write_crash(workspace, &crash, error);
}

// A cell that asks for a watcher itself is of no use where that cannot be had.
static bool start_watchers(const SweepCommand *command, Lane *lane, Error *error)
{
    Arena *arena = command->invocation->arena;
    const LaneOptions *asked = &command->invocation->selection.lane;
    if (asked->audit && !lane->state.is_audited &&
        !setup_audit(arena, lane, announce_nothing, error))
        return false;
    if (asked->interrupt && !lane->state.is_interrupted &&
        !setup_interrupt(arena, lane, asked->interrupt_at, announce_nothing, error))
        return false;
    if (lane->state.is_interrupted)
        hits_aim(arena, lane, LAND_SAMPLE);
    return true;
}

// As a step of a case, it sweeps the cell's own lane, and shrinks nothing.
static int run_in_cell(SweepCommand *command, const char *folder)
{
    Arena *arena = command->invocation->arena;
    Error *error = &command->invocation->error;
    Workspace workspace;
    if (!workspace_load(arena, folder, &workspace, error))
        return cli_fail(error, EXIT_TROUBLE);
    Lane lane = workspace_lane(arena, &workspace);
    if (!start_watchers(command, &lane, error)) {
        notes_add(workspace.notes, "unsupported", error->text);
        return 0;
    }
    Generator generator;
    Sweep sweep = {{arena,
                    {&lane, &generator, .folder = path_join(arena, workspace.folder, "batches")},
                    .jobs = 1},
                   .is_for_matrix = true,
                   .keeps_others = workspace.state.is_interrupted,
                   .on_part = note_crash};
    FirstCrash first = {.sweep = &sweep};
    sweep.context = &first;
    signals_catch_interrupts();
    command->is_for_matrix = true;
    bool good = command->make_generator(command, &lane, &generator, error);
    if (good) {
        Observation seen = sweep_run(&sweep);
        seen.watches[WATCHER_AUDIT] = sweep_audit(&sweep);
        seen.watches[WATCHER_INTERRUPT] = sweep_interruption(&sweep);
        print_parts(command, &sweep);
        if (seen.fate == FATE_SKIPPED)
            notes_add(workspace.notes, "unsupported", seen.reason);
        good = parts_file_write(&workspace, &seen, error);
    }
    if (good && sweep_is_interrupted(&sweep))
        good =
            parts_file_write_hits(&workspace, sweep.batches.hits, sweep.batches.hits_count, error);
    if (good && first.name && !signals_interrupted())
        good = explain_crash(&first, &workspace, error);
    batches_end(&sweep.batches);
    generator.release(&generator);
    if (good)
        return sweep.failed ? EXIT_UNEXPECTED : 0;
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
