#include "diagnose/recordings.h"

#include "base/folder.h"
#include "base/path.h"
#include "base/process.h"
#include "explain/explain.h"

#include <stdio.h>
#include <unistd.h>

enum { KEPT_EVIDENCE_LIMIT = 32 << 20 };

typedef enum { ENDED_WELL, ENDED_WELL_WITH_CAUSE, EXITED_BADLY, FAULTED_OR_HUNG } Severity;

typedef struct {
    const Recording *recording; // NULL if there is none
    Severity severity;
    Evidence evidence;
} Candidate;

static Candidate weigh(Arena *arena, const Workspace *workspace, const Recording *recording,
                       bool has_rivals)
{
    Candidate candidate = {
        recording, ENDED_WELL,
        evidence_make(arena, &workspace->settings, &workspace->features, workspace->route)};
    recording_read(recording, &candidate.evidence);
    if (candidate.evidence.signal || candidate.evidence.hung_after)
        candidate.severity = FAULTED_OR_HUNG;
    else if (!outcome_succeeded(&recording->outcome))
        candidate.severity = EXITED_BADLY;
    else if (has_rivals && explain(&candidate.evidence, false).cause.id)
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
static bool enter_folder_of(const Workspace *workspace, const Recording *recording)
{
    if (chdir(recording->current_folder) == 0)
        return true;
    return chdir(workspace->work) == 0;
}

// Of several programs in one step, the one that ended worst, and then last, is the one to explain.
static Candidate choose_recording(Arena *arena, const Workspace *workspace, const char *folder)
{
    Strings names = folder_list(arena, folder);
    Candidate best = {0};
    for (size_t i = 0; i < names.count; i++) {
        Recording *recording = arena_alloc(arena, sizeof *recording);
        // A helper that was killed has left half a recording.
        if (!recording_load(arena, path_join(arena, folder, names.items[i]), recording,
                            &(Error){0}))
            continue;
        enter_folder_of(workspace, recording);
        Candidate candidate = weigh(arena, workspace, recording, names.count > 1);
        if (outranks(&candidate, &best))
            best = candidate;
    }
    return best;
}

bool recordings_choose(Arena *arena, const Workspace *workspace, Recording *recording,
                       Evidence *evidence)
{
    const char *all = format(arena, "%s.all", workspace->evidence);
    remove_tree(all);
    if (rename(workspace->evidence, all) != 0)
        return false;
    Candidate best = choose_recording(arena, workspace, all);
    if (best.recording) {
        enter_folder_of(workspace, best.recording);
        *evidence = best.evidence;
        *recording = recording_at(arena, workspace->evidence);
        recording->outcome = best.recording->outcome;
        if (folder_size(best.recording->folder, KEPT_EVIDENCE_LIMIT) < KEPT_EVIDENCE_LIMIT)
            rename(best.recording->folder, workspace->evidence);
    }
    remove_tree(all);
    return best.recording != NULL;
}
