#include "run/verdict.h"

#include "base/pattern.h"
#include "results/results.h"

static const char *describe_failure(Arena *arena, const Step *step, const Outcome *outcome,
                                    const Notes *notes)
{
    if (notes->excess)
        return notes->excess;
    if (notes->signal && notes->pc)
        return format(arena, "%s at %s", notes->signal, notes->pc);
    if (notes->signal)
        return notes->signal;
    return format(arena, "%s (%s)", step->failure, outcome_describe(arena, outcome));
}

void verdict_apply_xfail(Arena *arena, const Cell *cell, Verdict *verdict)
{
    const Directive *xfail = case_condition(cell->subject, DIRECTIVE_XFAIL, &cell->lane->features);
    if (!xfail)
        return;
    const char *why =
        xfail->reason ? xfail->reason : format(arena, "XFAIL at line %d", xfail->line);
    if (verdict->status == STATUS_PASS) {
        verdict->status = STATUS_XPASS;
        verdict->reason = format(arena, "passed, but was expected to fail: %s", why);
    } else if (xfail->fails_with && !pattern_matches(xfail->fails_with, verdict->reason) &&
               !pattern_matches(xfail->fails_with, verdict->output)) {
        verdict->reason = format(arena, "%s; it was expected to fail with /%s/", verdict->reason,
                                 xfail->fails_with);
    } else {
        verdict->status = STATUS_XFAIL;
        verdict->reason = format(arena, "%s: %s", verdict->reason, why);
    }
}

Verdict verdict_of_script(Arena *arena, const Cell *cell, const Script *script,
                          const Outcome *outcome, const Notes *notes, double timeout)
{
    static const Status overriding[] = {[OVERRIDE_UNSUPPORTED] = STATUS_UNSUPPORTED,
                                        [OVERRIDE_TROUBLE] = STATUS_UNRESOLVED,
                                        [OVERRIDE_BUILT] = STATUS_BUILT};
    const Step *step = &script->steps[(size_t)notes->step < script->count ? notes->step : 0];
    Verdict verdict = {.output = printable(arena, outcome->output, outcome->output_size),
                       .seconds = outcome->seconds,
                       .beyond_evidence = notes->excess != NULL};
    if (notes->override) {
        verdict.status = overriding[notes->override];
        verdict.reason = notes->reason;
    } else if (outcome->ending == TIMED_OUT) {
        verdict.status = STATUS_TIMEOUT;
        verdict.reason = format(arena, "still running after %g s", timeout);
        verdict.step = step->written;
    } else {
        if (!outcome_succeeded(outcome) || notes->excess) {
            verdict.status = STATUS_FAIL;
            verdict.reason = describe_failure(arena, step, outcome, notes);
            verdict.build_failed = notes->build_failed;
            verdict.step = step->written;
        }
        verdict_apply_xfail(arena, cell, &verdict);
    }
    if (verdict.status == STATUS_PASS && cell->lane->route == ROUTE_BUILD_ONLY) {
        verdict.status = STATUS_BUILT;
        verdict.reason = route_meaning(ROUTE_BUILD_ONLY);
    }
    return verdict;
}

void verdict_apply_known(Arena *arena, const Cell *cell, const CellOptions *options,
                         Verdict *verdict)
{
    const Lane *lane = cell->lane;
    const KnownFailure *known =
        known_find(&lane->known, cell->subject->name, lane->label, route_name(lane->route));
    if (known && verdict->status == STATUS_PASS) {
        verdict->status = STATUS_XPASS;
        verdict->reason = "passed, but is a known failure; `bringup known` takes it off the list";
    }
    if (!known || (verdict->status != STATUS_FAIL && verdict->status != STATUS_TIMEOUT))
        return;
    json_t *findings = json_loads(verdict->findings ? verdict->findings : "", 0, NULL);
    const char *cause = cause_label(arena, findings, verdict->status, verdict->reason);
    json_decref(findings);
    verdict->known = !known->cause || options->no_evidence || equal(known->cause, cause);
    verdict->status = verdict->known ? STATUS_XFAIL : verdict->status;
    verdict->reason =
        verdict->known
            ? format(arena, "%s: known: %s", verdict->reason, known->reason)
            : format(arena, "%s; it is a known failure, but its cause was %s and is now %s",
                     verdict->reason, known->cause, cause);
}
