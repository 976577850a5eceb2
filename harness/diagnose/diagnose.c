#include "diagnose/diagnose.h"

#include "base/folder.h"
#include "base/path.h"
#include "diagnose/alike.h"
#include "diagnose/investigate.h"
#include "diagnose/recordings.h"
#include "diagnose/tracing.h"
#include "evidence/audit.h"
#include "explain/explain.h"
#include "route/route.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { GRACE = 60, MOST_WATCHES = 8 };

typedef struct {
    Arena *arena;
    const FailedCell *failed;
    const Workspace *workspace;
    const Laboratory *laboratory; // NULL for an expected failure, too
    bool hung;
    bool thorough; // as for unwind()
} Diagnosis;

// Waiting out the whole timeout again would double the cost of a hang.
static double patience(const Diagnosis *diagnosis)
{
    double timeout = diagnosis->failed->timeout, brief = timeout / 10 > 1 ? timeout / 10 : 1;
    return diagnosis->hung && brief < timeout ? brief : timeout;
}

// EFFECT_SAME if it failed as before, and has been recorded.
static Effect run_watched(const Diagnosis *diagnosis, Error *error)
{
    const FailedCell *failed = diagnosis->failed;
    const Notes *first = &failed->notes;
    Workspace watched = *diagnosis->workspace;
    watched.mode = (Mode){MODE_WATCHED, first->last_run, patience(diagnosis)};
    Script up_to_failure = *failed->script;
    up_to_failure.count = (size_t)first->step + 1;
    up_to_failure = script_reusing(diagnosis->arena, &up_to_failure, &watched,
                                   first_product(diagnosis->arena, failed));
    double timeout = failed->timeout + (diagnosis->hung ? patience(diagnosis) + 10 : GRACE);
    ScriptRun again;
    if (!script_run_afresh(diagnosis->arena, &up_to_failure, &watched, timeout, &again, error)) {
        error_prefix(error, "it could not be run again to gather evidence: ");
        return EFFECT_UNKNOWN;
    }
    error_set(error, "run again to gather evidence, it did not fail in the same way");
    if (outcome_succeeded(&again.outcome))
        return EFFECT_PASSED;
    if (diagnosis->hung || (!again.notes.override && again.notes.step == first->step &&
                            equal(again.notes.signal, first->signal)))
        return EFFECT_SAME;
    return EFFECT_DIFFERENT;
}

// `rate` is of the runs of the unchanged case so far.
static Explanation explain_and_experiment(const Diagnosis *diagnosis, Rate rate, Evidence *evidence)
{
    const Laboratory *laboratory = diagnosis->laboratory;
    if (!laboratory)
        return explain(evidence, diagnosis->thorough);
    Likeness likeness = likeness_open(laboratory, diagnosis->failed, evidence);
    Explanation explanation;
    if (rate.failures < rate.runs ||
        !likeness_recall(&likeness, laboratory, evidence, &explanation)) {
        explanation = explain(evidence, diagnosis->thorough);
        Proof proof = investigate(laboratory, diagnosis->failed, rate, evidence, &explanation);
        likeness_remember(&likeness, &explanation, proof);
    }
    likeness_close(&likeness);
    return explanation;
}

static Evidence no_evidence(const Diagnosis *diagnosis)
{
    const Workspace *workspace = diagnosis->workspace;
    return evidence_make(diagnosis->arena, &workspace->settings, &workspace->features,
                         workspace->route);
}

// The cases of boot/ do nothing but start a runtime, so there no death is too late to have progress.
static bool only_starts(const FailedCell *failed)
{
    return starts_with(failed->cell->subject->name, "boot/");
}

// Where a hang or a limit cuts a program off depends on the clock.
static Progress progress_of(const Diagnosis *diagnosis, const Evidence *evidence,
                            const Recording *recording)
{
    const Outcome *outcome = &recording->outcome;
    bool has_died = outcome->ending == SIGNALLED || (outcome->ending == EXITED && outcome->code);
    bool can_tell = *workspace_get(diagnosis->arena, diagnosis->workspace, KEY_WATCH_LIBRARY) ||
                    *workspace_get(diagnosis->arena, diagnosis->workspace, KEY_WATCH_ENVIRONMENT);
    if (diagnosis->hung || !has_died || !can_tell)
        return (Progress){0};
    return progress_read(diagnosis->arena,
                         copy(diagnosis->arena, text_or(evidence->progress_log, "")),
                         only_starts(diagnosis->failed));
}

// Being watched may itself keep a program from failing, so a pass counts only once it has failed so too.
static Explanation explain_by_watching(const Diagnosis *diagnosis)
{
    Arena *arena = diagnosis->arena;
    Evidence evidence = no_evidence(diagnosis);
    Recording recording;
    Error error;
    Effect effect = run_watched(diagnosis, &error);
    Rate rate = {2, 2};
    Progress progress = {0};
    for (size_t tries = 1; effect == EFFECT_PASSED && diagnosis->laboratory && tries < MOST_WATCHES;
         tries++) {
        effect = run_watched(diagnosis, &error);
        rate.runs++;
    }
    if (effect == EFFECT_SAME) {
        if (!recordings_choose(arena, diagnosis->workspace, &recording, &evidence))
            return (Explanation){0};
        // A failure that comes by chance may come anywhere.
        if (rate.failures == rate.runs)
            progress = progress_of(diagnosis, &evidence, &recording);
    } else {
        remove_tree(diagnosis->workspace->evidence);
        strings_add(&evidence.remarks, copy(arena, error.text));
        rate = (Rate){1, 1};
    }
    Explanation explanation = explain_and_experiment(diagnosis, rate, &evidence);
    if (!explanation.flaky.runs)
        explanation.progress = progress;
    if (diagnosis->thorough)
        trace_crash(arena, diagnosis->failed, diagnosis->laboratory, &evidence, &explanation);
    return explanation;
}

static Explanation explain_by_rerun(const Diagnosis *diagnosis)
{
    Arena *arena = diagnosis->arena;
    const Workspace *workspace = diagnosis->workspace;
    const char *kept = path_join(arena, workspace->folder, FIRST_WORK),
               *home = path_absolute(arena, "");
    remove_tree(kept);
    if (rename(workspace->work, kept) != 0)
        return (Explanation){0};
    Explanation explanation = explain_by_watching(diagnosis);
    // If that folder has gone, relative paths had lost their meaning already.
    (void)!chdir(home);
    remove_tree(workspace->work);
    rename(kept, workspace->work);
    // So that the commands in the log can be pasted into a shell, and are not watched there.
    // The verdict does not depend on it.
    workspace_save(arena, workspace, &(Error){0});
    return explanation;
}

// An expected failure is worth a look only if it crashed, did not build, or may have progress. A
// step that has said what is wrong has left nothing to find, and one that overstepped a limit would
// do harm again.
static bool is_worth_explaining(const FailedCell *failed)
{
    const Verdict *verdict = failed->verdict;
    const Notes *notes = &failed->notes;
    if (notes->excess || (!notes->signal && (notes->wrong || notes->expected)))
        return false;
    if (verdict->status == STATUS_XFAIL)
        return verdict->failure.signal || verdict->failure.manner == MANNER_BUILD ||
               (verdict->failure.manner == MANNER_WRONG && only_starts(failed));
    return status_is_red(verdict->status);
}

static Explanation explain_failure(const Diagnosis *diagnosis)
{
    const FailedCell *failed = diagnosis->failed;
    const Notes *notes = &failed->notes;
    if (notes->build_failed && !notes->signal) {
        Evidence evidence = no_evidence(diagnosis);
        evidence.build_output = failed->verdict->output;
        return explain_and_experiment(diagnosis, (Rate){1, 1}, &evidence);
    }
    if (notes->last_run >= 0 && (size_t)notes->step < failed->script->count)
        return explain_by_rerun(diagnosis);
    return (Explanation){0};
}

Explanation diagnose(Arena *arena, const FailedCell *failed, const Laboratory *laboratory)
{
    bool is_expected = failed->verdict->status == STATUS_XFAIL;
    Diagnosis diagnosis = {arena,
                           failed,
                           failed->workspace,
                           is_expected ? NULL : laboratory,
                           .hung = failed->verdict->failure.manner == MANNER_HANG,
                           .thorough = !is_expected};
    if (equal(failed->verdict->failure.stage, AUDIT_STAGE))
        return diagnose_breaches(arena, failed, laboratory);
    Hold hold;
    Error unreported; // a link that is lost now costs only the explanation
    if (!is_worth_explaining(failed) || !route_hold(arena, failed->workspace, &hold, &unreported))
        return (Explanation){0};
    Explanation explanation = explain_failure(&diagnosis);
    route_release(arena, failed->workspace, &hold, &unreported);
    return explanation;
}

Explanation diagnose_breaches(Arena *arena, const FailedCell *failed, const Laboratory *laboratory)
{
    (void)laboratory;
    Explanation explanation = {0};
    if (equal(failed->verdict->failure.stage, AUDIT_STAGE) &&
        audit_read(arena, failed->workspace).breach.bytes)
        trace_breach(arena, failed, failed->cell->lane, &explanation);
    return explanation;
}

Explanation diagnose_builds(Arena *arena, const FailedCell *failed, const Laboratory *laboratory)
{
    (void)laboratory;
    return failed->verdict->failure.manner == MANNER_BUILD ? diagnose(arena, failed, NULL)
                                                           : (Explanation){0};
}
