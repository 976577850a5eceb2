#include "run/diagnose.h"

#include "base/folder.h"
#include "base/path.h"
#include "explain/explain.h"
#include "run/alike.h"
#include "run/investigate.h"
#include "run/recordings.h"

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

void diagnose(Arena *arena, const FailedCell *failed, const Script *script,
              const Laboratory *laboratory, Verdict *verdict)
{
    const Workspace *workspace = failed->workspace;
    bool is_expected = verdict->status == STATUS_XFAIL;
    Diagnosis diagnosis = {arena,
                           failed,
                           workspace,
                           is_expected ? NULL : laboratory,
                           .hung = verdict->status == STATUS_TIMEOUT,
                           .thorough = !is_expected};
    const Notes *notes = &failed->notes;
    if (notes->build_failed && !notes->signal) {
        Evidence evidence =
            evidence_make(arena, &workspace->settings, &workspace->features, workspace->route);
        evidence.build_output = verdict->output;
        verdict->explanation = explain_and_experiment(&diagnosis, &evidence);
    } else if (notes->last_run >= 0 && (size_t)notes->step < script->count) {
        verdict->explanation = explain_by_rerun(&diagnosis, script);
    }
    // The reason opens with the signal, and gains the place unless the program noted one itself.
    const EvidenceSummary *seen = &verdict->explanation.evidence;
    const char *signal = verdict->failure.signal;
    if (signal && seen->pc && !notes->pc && equal(signal, seen->signal))
        verdict->reason =
            format(arena, "%s at %s%s", signal, seen->pc, verdict->reason + strlen(signal));
}
