#include "run/verdict.h"

#include "base/pattern.h"
#include "explain/breach.h"
#include "results/known_match.h"
#include "suite/keyword.h"

// A step that says what is wrong has left nothing for a second run to find.
static void take_own_account(const Notes *notes, Verdict *verdict)
{
    if (!notes->wrong && !notes->expected)
        return;
    verdict->status = notes->wrong ? STATUS_FAIL : STATUS_XFAIL;
    verdict->reason = notes->wrong ? notes->wrong : notes->expected;
    verdict->beyond_evidence = true;
    if (!notes->wrong) {
        verdict->excuse = EXCUSE_RUNTIME_BUG;
        verdict->because = notes->expected;
    }
}

static void describe_failure(Arena *arena, const ScriptRun *run, Verdict *verdict)
{
    const Notes *notes = &run->notes;
    Failure *failure = &verdict->failure;
    verdict->status = STATUS_FAIL;
    verdict->step = run->last->written;
    failure->stage = run->last->failure;
    if (notes->excess) {
        failure->manner = MANNER_LIMIT;
        verdict->reason = notes->excess;
    } else if (notes->signal) {
        failure->manner = MANNER_CRASH;
        failure->signal = notes->signal;
        verdict->reason =
            notes->pc ? format(arena, "%s at %s", notes->signal, notes->pc) : notes->signal;
    } else {
        failure->manner = notes->build_failed ? MANNER_BUILD : MANNER_WRONG;
        failure->ending = outcome_describe(arena, &run->outcome);
        verdict->reason = format(arena, "%s (%s)", failure->stage, failure->ending);
        take_own_account(notes, verdict);
    }
}

static Match fails_as_expected(const Directive *expectation, const Verdict *verdict)
{
    if (expectation->fails_with)
        return pattern_search(expectation->fails_with, WORDS(verdict->reason, verdict->output));
    if (expectation->kind == DIRECTIVE_XFAIL)
        return MATCH_FOUND;
    // A crash or a failed build is no answer to a trait's question, unless the case says that it is.
    return verdict->failure.manner == MANNER_WRONG ? MATCH_FOUND : MATCH_NONE;
}

// False if the failure is not the one that the XFAIL or the TRAIT describes.
static bool apply_expectation(Arena *arena, const Directive *expectation, const char *why,
                              double timeout, Verdict *verdict)
{
    (void)timeout;
    Match match = fails_as_expected(expectation, verdict);
    if (match == MATCH_UNFINISHED) {
        verdict->status = STATUS_UNRESOLVED;
        verdict->reason = format(arena,
                                 "%s; the FAILS-WITH: of the %s at line %d takes too many "
                                 "steps on this output; make /%s/ simpler",
                                 verdict->reason, keyword_text(expectation->kind),
                                 expectation->line, expectation->fails_with);
    } else if (match == MATCH_FOUND) {
        verdict->status = STATUS_XFAIL;
        verdict->reason = format(arena, "%s: %s", verdict->reason, why);
        verdict->excuse = expectation->is_emulators_bug ? EXCUSE_EMULATOR_BUG : EXCUSE_RUNTIME_BUG;
        verdict->because = why;
        if (expectation->kind == DIRECTIVE_TRAIT) {
            verdict->excuse = EXCUSE_TRAIT;
            verdict->because = expectation->text;
            verdict->remedy = expectation->reason;
        }
    }
    return match != MATCH_NONE;
}

static bool apply_traits(Arena *arena, const Case *subject, double timeout, Verdict *verdict)
{
    for (EACH(const Directive, trait, subject->directives, subject->directive_count)) {
        if (trait->kind != DIRECTIVE_TRAIT)
            continue;
        const char *why =
            trait->reason ? format(arena, "%s; %s", trait->text, trait->reason) : trait->text;
        if (apply_expectation(arena, trait, why, timeout, verdict))
            return true;
    }
    return false;
}

void verdict_apply_xfail(Arena *arena, const Cell *cell, double timeout, Verdict *verdict)
{
    const Directive *xfail = case_condition(cell->subject, DIRECTIVE_XFAIL, &cell->lane->features);
    const char *why = NULL;
    if (xfail)
        why = xfail->reason ? xfail->reason : format(arena, "XFAIL at line %d", xfail->line);
    if (xfail && verdict->status == STATUS_PASS && xfail_is_certain(xfail, &cell->lane->features)) {
        verdict->status = STATUS_XPASS;
        verdict->reason = format(arena, "passed, but was expected to fail: %s", why);
    }
    if (verdict->status != STATUS_FAIL)
        return;
    if (xfail && apply_expectation(arena, xfail, why, timeout, verdict))
        return;
    if (apply_traits(arena, cell->subject, timeout, verdict))
        return;
    if (xfail)
        verdict->reason = format(arena, "%s; it was expected to fail with /%s/", verdict->reason,
                                 xfail->fails_with);
}

Verdict verdict_of_script(Arena *arena, const ScriptRun *run, double timeout)
{
    static const Status overriding[] = {[OVERRIDE_UNSUPPORTED] = STATUS_UNSUPPORTED,
                                        [OVERRIDE_TROUBLE] = STATUS_UNRESOLVED,
                                        [OVERRIDE_BUILT] = STATUS_BUILT};
    const Outcome *outcome = &run->outcome;
    const Notes *notes = &run->notes;
    Verdict verdict = {.output = printable(arena, outcome->output, outcome->output_size),
                       .seconds = outcome->seconds,
                       .beyond_evidence = notes->excess != NULL};
    if (notes->override) {
        verdict.status = overriding[notes->override];
        verdict.reason = notes->reason;
        if (verdict.status == STATUS_UNSUPPORTED)
            verdict.excuse = EXCUSE_NOT_APPLICABLE;
    } else if (outcome->ending == TIMED_OUT) {
        verdict.status = STATUS_TIMEOUT;
        verdict.reason = format(arena, "still running after %g s", timeout);
        verdict.failure = (Failure){MANNER_HANG, .stage = run->last->failure};
        verdict.step = run->last->written;
    } else if (!outcome_succeeded(outcome) || notes->excess) {
        describe_failure(arena, run, &verdict);
    }
    return verdict;
}

// Why DejaGnu's directives or the suite expect this failure, or any failure if it passed; or NULL.
static const char *foreign_expectation(Arena *arena, const Cell *cell, const Script *script,
                                       const ScriptRun *run, bool has_passed)
{
    for (EACH(const Step, step, script->steps, script->count))
        if (step->xfail && (has_passed || step == run->last))
            return step->xfail;
    Strings listed = test_suite_words(arena, cell->subject->tests, SUITE_EXPECTED_FAILURES,
                                      &cell->lane->features);
    if (patterns_name(&listed, case_file_name(arena, cell->subject)))
        return "the suite lists it in 'expected-failures'";
    return NULL;
}

void verdict_apply_expectations(Arena *arena, const Cell *cell, const Script *script,
                                const ScriptRun *run, double timeout, Verdict *verdict)
{
    bool has_passed = verdict->status == STATUS_PASS;
    if ((!has_passed && verdict->status != STATUS_FAIL) || verdict->is_never_expected)
        return;
    const char *why = foreign_expectation(arena, cell, script, run, has_passed);
    if (!why) {
        verdict_apply_xfail(arena, cell, timeout, verdict);
    } else if (has_passed) {
        verdict->status = STATUS_XPASS;
        verdict->reason = format(arena, "passed, but was expected to fail: %s", why);
    } else {
        apply_expectation(arena, &(Directive){.kind = DIRECTIVE_XFAIL}, why, timeout, verdict);
    }
    if (verdict->status == STATUS_PASS && !cell->lane->route->runs_programs) {
        verdict->status = STATUS_BUILT;
        verdict->reason = cell->lane->route->meaning;
    }
}

void verdict_apply_known(Arena *arena, const Cell *cell, Verdict *verdict)
{
    const Lane *lane = cell->lane;
    const KnownFailure *known =
        known_find(&lane->known, cell->subject->name, lane->label, lane->route->name);
    if (known && verdict->status == STATUS_PASS) {
        verdict->status = STATUS_XPASS;
        verdict->reason = "passed, but is a known failure; `bringup known` takes it off the list";
    }
    if (!known || !status_is_red(verdict->status))
        return;
    const char *mismatch = known_mismatch(arena, known, verdict);
    verdict->known = !mismatch;
    if (verdict->known) {
        verdict->status = STATUS_XFAIL;
        verdict->excuse = EXCUSE_KNOWN;
        verdict->because = known->reason;
        verdict->reason = format(arena, "%s: known: %s", verdict->reason, known->reason);
    } else {
        verdict->reason =
            format(arena, "%s; it is a known failure, but %s", verdict->reason, mismatch);
    }
}

void verdict_apply_audit(Arena *arena, const Workspace *workspace, Verdict *verdict)
{
    Audit audit = audit_read(arena, workspace);
    if (audit.breach.kind != BREACH_NONE) {
        verdict->status = STATUS_FAIL;
        verdict->failure = (Failure){MANNER_WRONG, .stage = AUDIT_STAGE};
        verdict->explanation.cause = breach_cause(arena, &audit.breach);
        verdict->reason =
            format(arena, AUDIT_STAGE ": %s", verdict->explanation.cause.evidence.items[0]);
        verdict->beyond_evidence = true;
    } else if (!audit.watched_all) {
        verdict->status = STATUS_UNRESOLVED;
        verdict->reason =
            "it passed, but the audit could not watch all of it; run it without --audit";
    }
}
