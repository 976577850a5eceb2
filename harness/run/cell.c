#include "run/cell.h"

#include "base/file.h"
#include "base/folder.h"
#include "base/hash.h"
#include "base/path.h"
#include "base/process.h"
#include "base/signals.h"
#include "route/notes.h"
#include "route/remote.h"
#include "run/diagnose.h"
#include "run/inner_tests.h"
#include "run/verdict.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

enum { LINK_TRIES = 3 };

static const char disk_is_full[] =
    "the disk of the run's folder is full; make room, then finish the run with --resume";

static Excuse why_unsupported(const Cell *cell)
{
    const Lane *lane = cell->lane;
    if (lane->needs_setup || (lane->unavailable && lane->route->needs_host && !lane->host_uname))
        return EXCUSE_NOT_SET_UP;
    if (lane->unavailable)
        return EXCUSE_NO_RUNTIME;
    const Directive *condition =
        case_condition(cell->subject, DIRECTIVE_UNSUPPORTED, &lane->features);
    if (!condition)
        condition = case_condition(cell->subject, DIRECTIVE_REQUIRES, &lane->features);
    if (condition && strstr(condition->text, "hook="))
        return EXCUSE_NOT_SET_UP;
    return condition && strstr(condition->text, "route=") ? EXCUSE_ROUTE_CANNOT_TELL
                                                          : EXCUSE_NOT_APPLICABLE;
}

bool cell_decided(Arena *arena, const Cell *cell, Verdict *verdict)
{
    *verdict = (Verdict){.status = STATUS_UNRESOLVED, .reason = cell->subject->problem};
    if (!verdict->reason)
        *verdict = (Verdict){STATUS_UNSUPPORTED, cell_unsupported(arena, cell),
                             .excuse = why_unsupported(cell)};
    if (!verdict->reason)
        *verdict = (Verdict){.status = STATUS_UNRESOLVED, .reason = cell->lane->trouble};
    return verdict->reason != NULL;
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

static Verdict unresolved(Arena *arena, const Error *error)
{
    return (Verdict){.status = STATUS_UNRESOLVED, .reason = copy(arena, error->text)};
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

static Verdict run_script(Arena *arena, const Cell *cell, const Workspace *workspace,
                          const Script *script, double timeout)
{
    Error error;
    ScriptRun run;
    if (!script_run_afresh(arena, script, workspace, timeout, &run, &error))
        return unresolved(arena, &error);
    // What a program started ran on this machine, so that try says nothing of the target.
    if (run.notes.started_child && !settings_flag(&workspace->settings, KEY_CHILDREN)) {
        Workspace followed = *workspace;
        followed.settings = settings_copy(arena, &workspace->settings);
        settings_set(arena, &followed.settings, KEY_CHILDREN, "yes");
        return run_script(arena, cell, &followed, script, timeout);
    }
    note_what_ran_out(arena, workspace, &run.outcome, &run.notes);
    // What it wrote is in the way of the other cells.
    if (run.notes.excess || equal(run.notes.reason, disk_is_full))
        remove_tree(workspace->work);
    Verdict verdict = verdict_of_script(arena, &run, timeout);
    inner_tests_read(arena, cell, workspace, script, &run, &verdict);
    verdict_apply_expectations(arena, cell, script, &run, timeout, &verdict);
    if (verdict.status == STATUS_PASS && *workspace_get(arena, workspace, KEY_AUDIT_TOOLS))
        verdict_apply_audit(arena, workspace, &verdict);
    return verdict;
}

// A guest runs one cell at a time, so if it dies, that is the cell's doing.
static Verdict charge_guest(Arena *arena, const Cell *cell, const Hold *hold, Loss loss,
                            double timeout, Verdict verdict)
{
    verdict.beyond_evidence = true;
    verdict.status = loss == LOSS_SILENT ? STATUS_TIMEOUT : STATUS_FAIL;
    verdict.failure = (Failure){.manner = loss == LOSS_SILENT ? MANNER_HANG : MANNER_CRASH};
    verdict.reason = loss == LOSS_SILENT ? "the guest hung" : "the guest panicked or shut down";
    verdict.output = format(arena, "%s[console]\n%s", verdict.output ? verdict.output : "",
                            remote_console(arena, hold));
    if (verdict.status == STATUS_FAIL)
        verdict_apply_xfail(arena, cell, timeout, &verdict);
    return verdict;
}

// Whatever the script made of a lost link, it is no verdict: the cell is tried on a new one.
static Verdict attempt(Arena *arena, const Cell *cell, const Workspace *workspace,
                       const Script *script, double timeout)
{
    if (!script_calls_bringup(arena, script, workspace))
        return run_script(arena, cell, workspace, script, timeout);
    Error error;
    for (int tries = 0; tries < LINK_TRIES; tries++) {
        Hold hold;
        if (!route_hold(arena, workspace, &hold, &error)) {
            if (hold.channel->loss <= LOSS_REFUSED)
                break;
            continue;
        }
        Verdict verdict = run_script(arena, cell, workspace, script, timeout);
        Loss loss = route_release(arena, workspace, &hold, &error);
        if (loss == LOSS_NONE)
            return verdict;
        if (loss == LOSS_REFUSED)
            break;
        if (workspace->route->boots_guest)
            return charge_guest(arena, cell, &hold, loss, timeout, verdict);
    }
    return unresolved(arena, &error);
}

// An expected failure is worth a look only if it crashed or did not build.
static bool is_worth_explaining(const Verdict *verdict)
{
    if (verdict->beyond_evidence)
        return false;
    if (verdict->status == STATUS_XFAIL)
        return verdict->failure.signal || verdict->failure.manner == MANNER_BUILD;
    return status_is_red(verdict->status);
}

// A link that is lost now costs the explanation, and leaves the verdict as it is.
static void find_out_why(Arena *arena, const FailedCell *failed, const Script *script,
                         const Laboratory *laboratory, Verdict *verdict)
{
    Hold hold;
    Error unreported;
    if (!route_hold(arena, failed->workspace, &hold, &unreported))
        return;
    diagnose(arena, failed, script, laboratory, verdict);
    route_release(arena, failed->workspace, &hold, &unreported);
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
                verdict->reason ? verdict->reason : "");
    // ext4 writes a file out at once if it takes the place of one by truncation.
    const char *path = path_join(arena, workspace->folder, "log");
    unlink(path);
    return file_write(path, log.bytes, log.size, error);
}

static Verdict attempt_with_retries(Arena *arena, const Cell *cell, const Workspace *workspace,
                                    const Script *script, double timeout)
{
    Verdict verdict = attempt(arena, cell, workspace, script, timeout);
    for (verdict.attempts = 1;
         verdict.status == STATUS_FAIL && verdict.attempts <= cell->subject->retries;) {
        Verdict failed = verdict;
        verdict = attempt(arena, cell, workspace, script, timeout);
        verdict.attempts = failed.attempts + 1;
        verdict.seconds += failed.seconds;
        if (verdict.status == STATUS_PASS) {
            verdict.status = STATUS_FLAKYPASS;
            verdict.reason =
                format(arena, "passed on try %d; before that: %s", verdict.attempts, failed.reason);
        }
    }
    return verdict;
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

// The worst run is the verdict, and is explained while its files are there.
static Verdict attempt_repeatedly(Arena *arena, const Cell *cell, const Workspace *workspace,
                                  const Script *script, const CellOptions *options)
{
    double timeout = timeout_of(cell, script, options), seconds = 0;
    Verdict worst = {0};
    size_t runs = 0, failures = 0;
    do {
        Verdict verdict = attempt_with_retries(arena, cell, workspace, script, timeout);
        if (status_blocks(verdict.status))
            failures++;
        seconds += verdict.seconds;
        runs++;
        if (runs > 1 && verdict.status <= worst.status)
            continue;
        worst = verdict;
        // What a failed build printed is all its evidence, so that needs no second run.
        worst.is_unexamined = options->no_evidence && worst.failure.manner != MANNER_BUILD;
        if (worst.is_unexamined || !is_worth_explaining(&worst) || signals_interrupted())
            continue;
        FailedCell failed = {cell, workspace, &verdict, notes_read(arena, workspace->notes),
                             timeout};
        find_out_why(arena, &failed, script, options->no_evidence ? NULL : options->laboratory,
                     &worst);
    } while (runs < options->repeat && !signals_interrupted());
    worst.seconds = seconds;
    worst.runs = runs;
    worst.failures = failures;
    if (runs > 1 && failures)
        worst.reason = format(arena, "%s; it failed %zu of %zu runs (%.0f%%)", worst.reason,
                              failures, runs, 100 * (double)failures / (double)runs);
    return worst;
}

Verdict cell_run(Arena *arena, const Cell *cell, const CellOptions *options)
{
    const char *folder = path_join(arena, options->folder, cell_folder(arena, cell));
    Workspace workspace = workspace_make(arena, cell->lane, folder, cell->subject->path);
    Script script;
    Error error;
    if (!script_make(arena, cell->subject, &workspace, &script, &error))
        return unresolved(arena, &error);
    if (lacks_filecheck(arena, &script, &workspace))
        return (Verdict){
            STATUS_UNRESOLVED,
            .reason = "FileCheck is not installed; run `bringup setup`, or put LLVM's on PATH"};
    if (script.unsupported)
        return (Verdict){STATUS_UNSUPPORTED, script.unsupported, .excuse = EXCUSE_NOT_APPLICABLE};
    Verdict verdict = attempt_repeatedly(arena, cell, &workspace, &script, options);
    if (!cell->subject->only_test)
        verdict_apply_known(arena, cell, &verdict);
    inner_tests_settle(arena, cell, &verdict);
    if (verdict.output && !write_log(arena, &workspace, &script, &verdict, &error))
        return unresolved(arena, &error);
    if (!options->keep && (verdict.status == STATUS_PASS || verdict.status == STATUS_BUILT))
        workspace_remove_work(&workspace);
    return verdict;
}
