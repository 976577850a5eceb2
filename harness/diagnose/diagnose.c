#include "diagnose/diagnose.h"

#include "base/folder.h"
#include "base/path.h"
#include "diagnose/alike.h"
#include "diagnose/investigate.h"
#include "diagnose/recordings.h"
#include "explain/explain.h"
#include "route/route.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { GRACE = 60 };

typedef struct {
    Arena *arena;
    const FailedCell *failed;
    const Workspace *workspace;
    const Laboratory *laboratory; // NULL for an expected failure, too
    bool hung;
    bool thorough; // as for unwind()
} Diagnosis;

static Explanation remark_only(Arena *arena, const char *remark)
{
    Explanation explanation = {.evidence.remarks.arena = arena};
    strings_add(&explanation.evidence.remarks, remark);
    return explanation;
}

// Waiting out the whole timeout again would double the cost of a hang.
static double patience(const Diagnosis *diagnosis)
{
    double timeout = diagnosis->failed->timeout, brief = timeout / 10 > 1 ? timeout / 10 : 1;
    return diagnosis->hung && brief < timeout ? brief : timeout;
}

static bool fails_again(const Diagnosis *diagnosis, const Script *script, Error *error)
{
    const Notes *first = &diagnosis->failed->notes;
    Workspace watched = *diagnosis->workspace;
    watched.mode = (Mode){MODE_WATCHED, first->last_run, patience(diagnosis)};
    Script up_to_failure = *script;
    up_to_failure.count = (size_t)first->step + 1;
    double timeout =
        diagnosis->failed->timeout + (diagnosis->hung ? patience(diagnosis) + 10 : GRACE);
    ScriptRun again;
    if (!script_run_afresh(diagnosis->arena, &up_to_failure, &watched, timeout, &again, error))
        return fail_with_prefix(error, "it could not be run again to gather evidence: ");
    if (diagnosis->hung)
        return true;
    if (outcome_succeeded(&again.outcome) || again.notes.override ||
        again.notes.step != first->step || !equal(again.notes.signal, first->signal))
        return fail(error, "run again to gather evidence, it did not fail in the same way");
    return true;
}

static Explanation explain_and_experiment(const Diagnosis *diagnosis, Evidence *evidence)
{
    if (!diagnosis->laboratory)
        return explain(evidence, diagnosis->thorough);
    Likeness likeness = likeness_open(diagnosis->laboratory, diagnosis->failed, evidence);
    Explanation explanation;
    if (!likeness_recall(&likeness, evidence, &explanation)) {
        explanation = explain(evidence, diagnosis->thorough);
        investigate(diagnosis->laboratory, diagnosis->failed, evidence, &explanation);
        likeness_remember(&likeness, &explanation);
    }
    likeness_close(&likeness);
    return explanation;
}

static Explanation explain_recordings(const Diagnosis *diagnosis)
{
    const char *home = path_absolute(diagnosis->arena, "");
    Explanation explanation = {0};
    Recording recording;
    Evidence evidence;
    if (recordings_choose(diagnosis->arena, diagnosis->workspace, &recording, &evidence))
        explanation = explain_and_experiment(diagnosis, &evidence);
    // If that folder has gone, relative paths had lost their meaning already.
    (void)!chdir(home);
    return explanation;
}

static Explanation explain_by_rerun(const Diagnosis *diagnosis, const Script *script)
{
    Arena *arena = diagnosis->arena;
    const Workspace *workspace = diagnosis->workspace;
    const char *kept = path_join(arena, workspace->folder, "first-work");
    Explanation explanation = {0};
    Error error;
    remove_tree(kept);
    if (rename(workspace->work, kept) != 0)
        return explanation;
    if (fails_again(diagnosis, script, &error)) {
        explanation = explain_recordings(diagnosis);
    } else {
        explanation = remark_only(arena, copy(arena, error.text));
        remove_tree(workspace->evidence);
    }
    remove_tree(workspace->work);
    rename(kept, workspace->work);
    // So that the commands in the log can be pasted into a shell, and are not watched there.
    // The verdict does not depend on it.
    workspace_save(arena, workspace, &(Error){0});
    return explanation;
}

// An expected failure is worth a look only if it crashed or did not build. A step that has said what
// is wrong has left nothing to find, and one that overstepped a limit would do harm again.
static bool is_worth_explaining(const FailedCell *failed)
{
    const Verdict *verdict = failed->verdict;
    const Notes *notes = &failed->notes;
    if (notes->excess || (!notes->signal && (notes->wrong || notes->expected)))
        return false;
    if (verdict->status == STATUS_XFAIL)
        return verdict->failure.signal || verdict->failure.manner == MANNER_BUILD;
    return status_is_red(verdict->status);
}

static Explanation explain_failure(const Diagnosis *diagnosis)
{
    const FailedCell *failed = diagnosis->failed;
    const Workspace *workspace = failed->workspace;
    const Notes *notes = &failed->notes;
    if (notes->build_failed && !notes->signal) {
        Evidence evidence = evidence_make(diagnosis->arena, &workspace->settings,
                                          &workspace->features, workspace->route);
        evidence.build_output = failed->verdict->output;
        return explain_and_experiment(diagnosis, &evidence);
    }
    if (notes->last_run >= 0 && (size_t)notes->step < failed->script->count)
        return explain_by_rerun(diagnosis, failed->script);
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
    Hold hold;
    Error unreported; // a link that is lost now costs only the explanation
    if (!is_worth_explaining(failed) || !route_hold(arena, failed->workspace, &hold, &unreported))
        return (Explanation){0};
    Explanation explanation = explain_failure(&diagnosis);
    route_release(arena, failed->workspace, &hold, &unreported);
    return explanation;
}

Explanation diagnose_builds(Arena *arena, const FailedCell *failed, const Laboratory *laboratory)
{
    (void)laboratory;
    return failed->verdict->failure.manner == MANNER_BUILD ? diagnose(arena, failed, NULL)
                                                           : (Explanation){0};
}
