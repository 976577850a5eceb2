#include "run/cell.h"

#include "base/file.h"
#include "base/folder.h"
#include "base/hash.h"
#include "base/path.h"
#include "base/process.h"
#include "base/signals.h"
#include "route/notes.h"
#include "route/remote.h"
#include "run/job.h"
#include "run/observe.h"
#include "run/parts_file.h"
#include "suite/expression.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

enum { LINK_TRIES = 3 };

static const char disk_is_full[] =
    "the disk of the run's folder is full; make room, then finish the run with --resume";

static Excuse why_unsupported(Arena *arena, const Cell *cell)
{
    const Lane *lane = cell->lane;
    if (lane_lacks_setup(lane))
        return EXCUSE_NOT_SET_UP;
    if (lane->unavailable)
        return EXCUSE_NO_RUNTIME;
    const Directive *condition =
        case_condition(cell->subject, DIRECTIVE_UNSUPPORTED, &lane->features);
    if (!condition)
        condition = case_condition(cell->subject, DIRECTIVE_REQUIRES, &lane->features);
    Strings features = {.arena = arena};
    if (condition)
        expression_check(condition->text, &features, &(Error){0});
    Excuse excuse = EXCUSE_NOT_APPLICABLE;
    for (EACH(const char *, feature, features.items, features.count))
        if (starts_with(*feature, "hook="))
            return EXCUSE_NOT_SET_UP;
        else if (starts_with(*feature, "route="))
            excuse = EXCUSE_ROUTE_CANNOT_TELL;
    return excuse;
}

bool cell_decided(Arena *arena, const Cell *cell, Verdict *verdict)
{
    const char *problem = cell->subject->problem;
    const char *unsupported = problem ? NULL : cell_unsupported(arena, cell);
    if (!problem)
        problem = cell->lane->trouble;
    *verdict = unsupported ? judge_skipped(unsupported, why_unsupported(arena, cell))
                           : judge_untold(problem);
    return unsupported || problem;
}

// The name of a test inside a file may hold anything.
static const char *folder_name(Arena *arena, const Case *subject)
{
    if (!subject->only_test)
        return subject->name;
    return format(arena, "%s#%08x", case_file_name(arena, subject),
                  (unsigned)hash_text(0, subject->only_test));
}

const char *cell_folder(Arena *arena, const Cell *cell)
{
    // A colon would cut the path in two in LD_LIBRARY_PATH.
    char *runtime = copy(arena, cell->lane->label), *colon = strchr(runtime, ':');
    if (colon)
        *colon = '+';
    return format(arena, "cells/%s/%s/%s", cell->lane->target->name, runtime,
                  folder_name(arena, cell->subject));
}

static Try untold(Arena *arena, const Error *error)
{
    return (Try){.seen = {FATE_UNTOLD, .reason = copy(arena, error->text)}};
}

static bool lacks_filecheck(Arena *arena, const Script *script, const Workspace *workspace)
{
    return script_mentions(script, "FileCheck") &&
           !path_find_program(arena, "FileCheck", workspace_get(arena, workspace, KEY_PATH));
}

// A compiler clears its files away when the disk fills, so by now there may be some room again.
static bool met_full_disk(const Workspace *workspace, const Outcome *outcome)
{
    bool complained = strstr(outcome->output, strerror(ENOSPC)) != NULL;
    return folder_room(workspace->folder) < (complained ? 64 << 20 : 64 << 10);
}

static void note_what_ran_out(Arena *arena, const Workspace *workspace, const Outcome *outcome,
                              Notes *notes)
{
    if (outcome_succeeded(outcome))
        return;
    Limits limits = workspace_limits(workspace);
    if (outcome->excess) {
        notes->excess = outcome->excess;
    } else if (equal(notes->signal, "SIGXFSZ") && !notes->excess) {
        notes->excess = limit_describe(arena, &limits, LIMIT_FOLDER);
    } else if (met_full_disk(workspace, outcome)) {
        notes->override = OVERRIDE_TROUBLE;
        notes->reason = disk_is_full;
    }
}

static Try run_script(const Job *job, const Workspace *workspace)
{
    Arena *arena = job->arena;
    Error error;
    ScriptRun run;
    if (!script_run_afresh(arena, &job->script, workspace, job->timeout, &run, &error))
        return untold(arena, &error);
    // What a program started ran on this machine, so that try says nothing of the target.
    if (run.notes.started_child && !workspace->state.follows_children) {
        Workspace followed = *workspace;
        followed.state.follows_children = true;
        return run_script(job, &followed);
    }
    note_what_ran_out(arena, workspace, &run.outcome, &run.notes);
    Try try = {.notes = run.notes};
    try.seen =
        observe_script(arena, job->cell, workspace, &job->script, &run, job->timeout, &try.breach);
    // What it wrote is in the way of the other cells.
    if (run.notes.excess || run.notes.reason == disk_is_full)
        remove_tree(workspace->work);
    return try;
}

// A guest runs one cell at a time, so if it dies, that is the cell's doing.
static Try charge_guest(Arena *arena, const Hold *hold, Loss loss, const Observation *seen)
{
    bool hung = loss == LOSS_SILENT;
    return (Try){.seen = {FATE_FAILED, hung ? "the guest hung" : "the guest panicked or shut down",
                          .failure.manner = hung ? MANNER_HANG : MANNER_CRASH,
                          .output = format(arena, "%s[console]\n%s", text_or(seen->output, ""),
                                           remote_console(arena, hold)),
                          .seconds = seen->seconds}};
}

// Whatever the script made of a lost link, it is no verdict: the cell is tried on a new one.
Try job_attempt(const Job *job)
{
    Arena *arena = job->arena;
    const Workspace *workspace = &job->workspace;
    if (!script_calls_bringup(arena, &job->script, workspace))
        return run_script(job, workspace);
    Error error;
    for (int tries = 0; tries < LINK_TRIES; tries++) {
        Hold hold;
        if (!route_hold(arena, workspace, &hold, &error)) {
            if (hold.channel->loss <= LOSS_REFUSED)
                break;
            continue;
        }
        Try try = run_script(job, workspace);
        Loss loss = route_release(arena, workspace, &hold, &error);
        if (loss == LOSS_NONE)
            return try;
        if (loss == LOSS_REFUSED)
            break;
        if (workspace->route->boots_guest)
            return charge_guest(arena, &hold, loss, &try.seen);
    }
    return untold(arena, &error);
}

static bool write_log(Arena *arena, const Workspace *workspace, const Script *script,
                      const Verdict *verdict, Error *error)
{
    Text log = {.arena = arena};
    for (size_t i = 0; i < script->count; i++)
        text_format(&log, "$ %s\n", script->steps[i].command);
    text_format(&log, "%s%s%s%s%s\n", verdict->output,
                !*verdict->output || ends_with(verdict->output, "\n") ? "" : "\n",
                status_name(verdict->status), verdict->reason ? ": " : "",
                text_or(verdict->reason, ""));
    // ext4 writes a file out at once if it takes the place of one by truncation.
    const char *path = path_join(arena, workspace->folder, "log");
    unlink(path);
    return file_write(path, log.bytes, log.size, error);
}

static Judgement attempt_and_judge(const Job *job, Try *try)
{
    *try = job_attempt(job);
    job_interrupt(job, try);
    Judgement judgement = judge(job->arena, &try->seen, &job->expected);
    const char *only = job->cell->subject->only_test;
    return only ? judge_one_part(job->arena, &judgement, only) : judgement;
}

// `try` is set to the last.
static Judgement attempt_with_retries(const Job *job, Try *try)
{
    Judgement judgement = attempt_and_judge(job, try);
    for (int left = job->cell->subject->retries; left && judge_may_retry(&judgement); left--) {
        Judgement before = judgement;
        judgement = judge_retry(job->arena, &before, attempt_and_judge(job, try));
    }
    return judgement;
}

static double timeout_of(const Cell *cell, const Script *script, const CellOptions *options)
{
    double seconds = script->timeout ? script->timeout : options->timeout;
    if (cell->subject->timeout)
        seconds = cell->subject->timeout;
    if (script->timeout_factor > 0)
        seconds *= script->timeout_factor;
    return seconds * cell->lane->timeout_scale;
}

static Explanation explain_try(const Job *job, const Try *try, const Judgement *judgement)
{
    const CellOptions *options = job->options;
    const Verdict *verdict = judgement->charged ? judgement->charged : &judgement->verdict;
    FailedCell failed = {job->cell, &job->workspace, &job->script,
                         verdict,   try->notes,      job->timeout};
    if (try->seen.watches[WATCHER_INTERRUPT].sight && !equal(verdict->failure.stage, AUDIT_STAGE) &&
        !verdict->failure.step_number)
        return try->interruption;
    if (equal(verdict->failure.stage, AUDIT_STAGE)) {
        Explanation explanation = {0};
        if (options->diagnose)
            explanation = options->diagnose(job->arena, &failed, options->laboratory);
        explanation.cause = try->breach;
        return explanation;
    }
    // Only a step that failed can be run again and watched, and a protocol has said why it exited.
    bool is_told = verdict->failure.manner == MANNER_WRONG &&
                   try->seen.watches[WATCHER_PROTOCOL].sight == WATCH_BREACH;
    if (!options->diagnose || !verdict->failure.step_number || is_told || signals_interrupted())
        return (Explanation){0};
    return options->diagnose(job->arena, &failed, options->laboratory);
}

// A sweep has explained a crash itself, since only it can run one check alone.
static void explain_worst(const Job *job, const Try *try, const Judgement *judgement, CellRun *run)
{
    Result crash;
    bool is_told = job->options->diagnose && judgement->sums_parts &&
                   parts_file_read_crash(job->arena, &job->workspace, &crash);
    run->crashed_part = is_told ? crash.name : NULL;
    run->explanation = is_told ? crash.explanation : explain_try(job, try, judgement);
    if (judgement->sums_parts)
        parts_file_read_hits(job->arena, &job->workspace, &run->explanation);
}

// The worst run is explained while its files are there.
static CellRun attempt_repeatedly(const Job *job)
{
    CellRun run = {0};
    size_t runs = 0;
    do {
        Try try;
        Judgement judgement = attempt_with_retries(job, &try);
        bool is_worst = true;
        if (job->options->repeat > 1)
            is_worst = judge_repeat(job->arena, &run.judgement, &judgement);
        else
            run.judgement = judgement;
        if (is_worst)
            explain_worst(job, &try, &judgement, &run);
    } while (++runs < job->options->repeat && !signals_interrupted());
    return run;
}

// DejaGnu's directives say which step is to fail.
static void expect_of_steps(Job *job)
{
    for (size_t i = 0; i < job->script.count; i++) {
        if (!job->script.steps[i].xfail)
            continue;
        Expectation *expectation = APPEND(job->arena, job->expected.items, job->expected.count);
        *expectation = expectation_of_bug(job->script.steps[i].xfail);
        expectation->is_certain = true;
        expectation->step_number = i + 1;
    }
}

static CellRun not_run(Verdict verdict)
{
    return (CellRun){.judgement.verdict = verdict};
}

CellRun cell_run(Arena *arena, const Cell *cell, const CellOptions *options)
{
    const char *folder = path_join(arena, options->folder, cell_folder(arena, cell));
    Job job = {arena, cell, options, workspace_make(arena, cell->lane, folder, cell->subject->path),
               .expected = expectations_of_cell(arena, cell)};
    Error error;
    if (!script_make(arena, cell->subject, &job.workspace, &job.script, &error))
        return not_run(judge_untold(copy(arena, error.text)));
    if (lacks_filecheck(arena, &job.script, &job.workspace))
        return not_run(
            judge_untold("FileCheck is not installed; run `bringup setup`, or put LLVM's on PATH"));
    if (job.script.unsupported)
        return not_run(judge_skipped(job.script.unsupported, EXCUSE_NOT_APPLICABLE));
    expect_of_steps(&job);
    job.timeout = timeout_of(cell, &job.script, options);
    CellRun run = attempt_repeatedly(&job);
    const Verdict *verdict = &run.judgement.verdict;
    if (verdict->output && !write_log(arena, &job.workspace, &job.script, verdict, &error))
        return not_run(judge_untold(copy(arena, error.text)));
    if (!options->keep && (verdict->status == STATUS_PASS || verdict->status == STATUS_BUILT))
        workspace_remove_work(&job.workspace);
    return run;
}
