#include "run/diagnose.h"

#include "base/folder.h"
#include "base/path.h"
#include "evidence/recording.h"
#include "explain/explain.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { GRACE = 60, KEPT_EVIDENCE_LIMIT = 32 << 20 };

typedef struct {
    Arena *arena;
    const Workspace *workspace;
    Notes notes; // of the run that failed
    bool hung;
    bool thorough; // as for unwind()
    double timeout;
} Diagnosis;

static Evidence fresh_evidence(const Diagnosis *diagnosis)
{
    const Workspace *workspace = diagnosis->workspace;
    return evidence_make(diagnosis->arena, &workspace->settings, &workspace->features,
                         workspace->route);
}

static Explanation remark_only(Arena *arena, const char *remark)
{
    Explanation explanation = {.evidence.remarks.arena = arena};
    strings_add(&explanation.evidence.remarks, remark);
    return explanation;
}

// Waiting out the whole timeout again would double the cost of a hang.
static double patience(const Diagnosis *diagnosis)
{
    double brief = diagnosis->timeout / 10 > 1 ? diagnosis->timeout / 10 : 1;
    return diagnosis->hung && brief < diagnosis->timeout ? brief : diagnosis->timeout;
}

static bool fails_again(const Diagnosis *diagnosis, const Script *script, Error *error)
{
    const Notes *first = &diagnosis->notes;
    Workspace watched = *diagnosis->workspace;
    watched.mode = (Mode){MODE_WATCHED, first->last_run, patience(diagnosis)};
    Script up_to_failure = {script->steps, (size_t)first->step + 1};
    double timeout = diagnosis->timeout + (diagnosis->hung ? patience(diagnosis) + 10 : GRACE);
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

typedef enum { ENDED_WELL, ENDED_WELL_WITH_CAUSE, EXITED_BADLY, FAULTED_OR_HUNG } Severity;

typedef struct {
    const Recording *recording; // NULL if there is none
    Severity severity;
    Evidence evidence;
} Candidate;

static Candidate weigh(const Diagnosis *diagnosis, const Recording *recording)
{
    Candidate candidate = {recording, ENDED_WELL, fresh_evidence(diagnosis)};
    recording_read(recording, &candidate.evidence);
    if (candidate.evidence.signal || candidate.evidence.hung_after)
        candidate.severity = FAULTED_OR_HUNG;
    else if (!outcome_succeeded(&recording->outcome))
        candidate.severity = EXITED_BADLY;
    else if (explain(&candidate.evidence, false).cause.id)
        candidate.severity = ENDED_WELL_WITH_CAUSE;
    return candidate;
}

static bool outranks(const Candidate *candidate, const Candidate *best)
{
    if (!best->recording)
        return true;
    if (candidate->severity != best->severity)
        return candidate->severity > best->severity;
    return candidate->recording->ended >= best->recording->ended;
}

// The script may have removed the folder in which the program ran.
static bool enter_folder_of(const Diagnosis *diagnosis, const Recording *recording)
{
    if (chdir(recording->current_folder) == 0)
        return true;
    return chdir(diagnosis->workspace->work) == 0;
}

// Of several programs in one step, the one that ended worst, and then last, is the one to explain.
static Candidate choose_recording(const Diagnosis *diagnosis, const char *folder)
{
    Arena *arena = diagnosis->arena;
    Strings names = folder_list(arena, folder);
    Candidate best = {0};
    for (size_t i = 0; i < names.count; i++) {
        Recording *recording = arena_alloc(arena, sizeof *recording);
        // A helper that was killed has left half a recording.
        if (!recording_load(arena, path_join(arena, folder, names.items[i]), recording,
                            &(Error){0}))
            continue;
        enter_folder_of(diagnosis, recording);
        Candidate candidate = weigh(diagnosis, recording);
        if (outranks(&candidate, &best))
            best = candidate;
    }
    return best;
}

static Explanation explain_recordings(const Diagnosis *diagnosis)
{
    Arena *arena = diagnosis->arena;
    const Workspace *workspace = diagnosis->workspace;
    const char *all = format(arena, "%s.all", workspace->evidence),
               *home = path_absolute(arena, "");
    Explanation explanation = {0};
    remove_tree(all);
    if (rename(workspace->evidence, all) != 0)
        return explanation;
    Candidate best = choose_recording(diagnosis, all);
    if (best.recording) {
        enter_folder_of(diagnosis, best.recording);
        explanation = explain(&best.evidence, diagnosis->thorough);
        if (folder_size(best.recording->folder, KEPT_EVIDENCE_LIMIT) < KEPT_EVIDENCE_LIMIT)
            rename(best.recording->folder, workspace->evidence);
    }
    remove_tree(all);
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

void diagnose(Arena *arena, const Workspace *workspace, const Script *script, double timeout,
              Verdict *verdict)
{
    Diagnosis diagnosis = {arena,
                           workspace,
                           notes_read(arena, workspace->notes),
                           .hung = verdict->status == STATUS_TIMEOUT,
                           .thorough = verdict->status != STATUS_XFAIL,
                           .timeout = timeout};
    const Notes *notes = &diagnosis.notes;
    if (notes->build_failed && !notes->signal) {
        Evidence evidence = fresh_evidence(&diagnosis);
        evidence.build_output = verdict->output;
        verdict->explanation = explain(&evidence, false);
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
