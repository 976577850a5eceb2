#include "base/folder.h"
#include "base/path.h"
#include "interrupt/search.h"
#include "run/job.h"

#define INTERRUPTED "interrupted" // the folder, in a cell's, in which it runs under an event

static size_t count_passed(const Observation *seen)
{
    size_t count = 0;
    for (EACH(const Part, part, seen->parts, seen->part_count))
        count += part->fate == FATE_PASSED;
    return count;
}

typedef struct {
    const Job *job;
    const Observation *plain;
} Rerun;

// Of a file with many tests, as many must pass as did before.
static Attempt attempt_interrupted(void *context, const Lane *lane, double seconds)
{
    const Rerun *rerun = context;
    Job job = *rerun->job;
    Cell cell = {.subject = job.cell->subject, .lane = lane};
    Error error;
    job.cell = &cell;
    job.timeout = seconds;
    job.workspace =
        workspace_make(job.arena, lane, path_join(job.arena, job.workspace.folder, INTERRUPTED),
                       cell.subject->path);
    if (!script_make(job.arena, cell.subject, &job.workspace, &job.script, &error))
        return (Attempt){FATE_UNTOLD, .reason = copy(job.arena, error.text)};
    Observation seen = job_attempt(&job).seen;
    Attempt made = {seen.fate,    seen.reason,
                    seen.output,  job.workspace.landings,
                    seen.seconds, seen.failure.manner == MANNER_HANG};
    const Watch *protocol = &seen.watches[WATCHER_PROTOCOL];
    if (seen.fate != FATE_PASSED && seen.fate != FATE_FAILED)
        return made;
    if (seen.fate == FATE_FAILED && rerun->plain->fate == FATE_FAILED &&
        seen.failure.manner == MANNER_WRONG)
        made.fate = FATE_PASSED;
    if (made.fate == FATE_PASSED &&
        (protocol->sight == WATCH_BREACH || count_passed(&seen) < count_passed(rerun->plain))) {
        made.fate = FATE_FAILED;
        made.reason =
            protocol->sight == WATCH_BREACH ? protocol->account : "fewer of its tests passed";
    }
    return made;
}

// A sweep in a cell interrupts its programs itself.
void job_interrupt(const Job *job, Try *try)
{
    Observation *seen = &try->seen;
    bool has_ended_well =
        seen->fate == FATE_PASSED ||
        (seen->fate == FATE_FAILED && count_passed(seen) && seen->failure.manner == MANNER_WRONG);
    if (!job->cell->lane->state.is_interrupted || job->cell->is_only_needed || !has_ended_well ||
        seen->sums_parts || seen->watches[WATCHER_PROTOCOL].sight == WATCH_BREACH)
        return;
    const char *folder = job->workspace.folder;
    Quarry quarry = {job->cell->lane,
                     attempt_interrupted,
                     &(Rerun){job, seen},
                     job->timeout,
                     seen->seconds,
                     job->options->diagnose ? path_join(job->arena, folder, "ledger") : NULL};
    Interruption found = interrupt_search(job->arena, &quarry);
    seen->watches[WATCHER_INTERRUPT] = found.watch;
    seen->output = text_or(found.output, seen->output);
    try->interruption = found.explanation;
    remove_tree(path_join(job->arena, folder,
                          found.output ? INTERRUPTED "/" LANDINGS_FOLDER : INTERRUPTED));
}
