#include "run/observe.h"

#include "base/process.h"
#include "explain/breach.h"
#include "judge/wording.h"
#include "results/steps.h"
#include "run/parts_file.h"
#include "run/tests_inside.h"

static void describe_failure(Arena *arena, const ScriptRun *run, Observation *seen)
{
    const Notes *notes = &run->notes;
    Failure *failure = &seen->failure;
    if (notes->excess) {
        failure->manner = MANNER_LIMIT;
        seen->reason = notes->excess;
    } else if (notes->signal) {
        failure->manner = MANNER_CRASH;
        failure->signal = notes->signal;
        seen->reason =
            notes->pc ? format(arena, "%s at %s", notes->signal, notes->pc) : notes->signal;
    } else {
        failure->manner = notes->build_failed ? MANNER_BUILD : MANNER_WRONG;
        failure->ending = outcome_describe(arena, &run->outcome);
        seen->exit_status = run->outcome.ending == EXITED ? run->outcome.code : 0;
        seen->reason = format(arena, "%s (%s)", failure->stage, failure->ending);
        if (notes->wrong)
            seen->reason = notes->wrong;
        else if (notes->expected)
            seen->reason = seen->expected = notes->expected;
    }
}

static size_t occurrence_of(const Script *script, const Step *step)
{
    size_t alike = 0, place = 0;
    for (EACH(const Step, each, script->steps, script->count)) {
        alike += step->written && equal(each->written, step->written);
        if (each == step)
            place = alike;
    }
    return alike > 1 ? place : 0;
}

static const char *digest_of_steps(Arena *arena, const Script *script)
{
    Text digests = {.arena = arena};
    for (EACH(const Step, step, script->steps, script->count)) {
        if (!step->written)
            return NULL;
        steps_add(&digests, step->written);
    }
    return text_string(&digests);
}

// The notes and a timeout override the script's exit status.
static Observation observe_ending(Arena *arena, const Script *script, const ScriptRun *run,
                                  double timeout)
{
    static const Fate overriding[] = {[OVERRIDE_UNSUPPORTED] = FATE_SKIPPED,
                                      [OVERRIDE_TROUBLE] = FATE_UNTOLD,
                                      [OVERRIDE_BUILT] = FATE_BUILT};
    const Outcome *outcome = &run->outcome;
    const Notes *notes = &run->notes;
    Observation seen = {.excuse = EXCUSE_NOT_APPLICABLE,
                        .step = run->last->written,
                        .output = printable(arena, outcome->output, outcome->output_size),
                        .seconds = outcome->seconds};
    if (notes->override) {
        seen.fate = overriding[notes->override];
        seen.reason = notes->reason;
        return seen;
    }
    if (outcome_succeeded(outcome) && !notes->excess) {
        seen.fate = FATE_PASSED;
        return seen;
    }
    seen.fate = FATE_FAILED;
    seen.failure.stage = run->last->failure;
    seen.failure.step_number = (size_t)(run->last - script->steps) + 1;
    seen.failure.occurrence = occurrence_of(script, run->last);
    seen.failure.script = digest_of_steps(arena, script);
    if (outcome->ending == TIMED_OUT) {
        seen.failure.manner = MANNER_HANG;
        seen.reason = format(arena, "still running after %g s", timeout);
    } else {
        describe_failure(arena, run, &seen);
    }
    return seen;
}

Watch observe_audit(Arena *arena, const Workspace *workspace, Cause *breach)
{
    if (!workspace->state.is_audited)
        return (Watch){.sight = WATCH_NOT_ASKED};
    Audit audit = audit_read(arena, workspace);
    if (audit.breach.kind != BREACH_NONE) {
        *breach = breach_cause(arena, &audit.breach);
        return (Watch){WATCH_BREACH, format(arena, AUDIT_STAGE ": %s", breach->evidence.items[0])};
    }
    if (!audit.watched_all)
        return (Watch){
            WATCH_COULD_NOT_TELL,
            "it passed, but the audit could not watch all of it; run it without --audit"};
    return (Watch){.sight = WATCH_CLEAN};
}

Observation observe_script(Arena *arena, const Cell *cell, const Workspace *workspace,
                           const Script *script, const ScriptRun *run, double timeout,
                           Cause *breach)
{
    const Lane *lane = cell->lane;
    Observation seen = observe_ending(arena, script, run, timeout);
    if (run->notes.leak)
        seen.watches[WATCHER_LEAKS] = (Watch){WATCH_BREACH, run->notes.leak};
    else if (run->notes.unchecked)
        seen.watches[WATCHER_LEAKS] = (Watch){WATCH_COULD_NOT_TELL, run->notes.unchecked};
    if (lane->not_audited)
        seen.watches[WATCHER_AUDIT] = (Watch){
            WATCH_COULD_NOT_TELL, format(arena, "it could not be audited: %s", lane->not_audited)};
    if (lane->not_interrupted && !cell->is_only_needed)
        seen.watches[WATCHER_INTERRUPT] = (Watch){WATCH_COULD_NOT_TELL, lane->not_interrupted};
    if (seen.fate != FATE_PASSED && seen.fate != FATE_FAILED)
        return seen;
    if (script->protocol)
        tests_inside_read(arena, cell, workspace, script, run, &seen);
    else if (script_calls_bringup(arena, script, workspace))
        parts_file_read(arena, workspace, &seen);
    if (seen.fate == FATE_FAILED && !seen.part_count &&
        (seen.failure.manner == MANNER_WRONG || seen.failure.manner == MANNER_CRASH))
        seen.failure.answer = digest_of_complaint(arena, seen.output);
    // A failure of the steps themselves is the verdict, whatever the audit saw.
    if (seen.fate == FATE_PASSED || seen.part_count)
        watch_add(&seen.watches[WATCHER_AUDIT], observe_audit(arena, workspace, breach));
    if (seen.fate == FATE_PASSED && !lane->route->runs_programs) {
        seen.fate = FATE_BUILT;
        seen.reason = lane->route->meaning;
    }
    return seen;
}
