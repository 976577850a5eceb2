// The failed case under the audit.
#include "diagnose/investigation.h"
#include "diagnose/tracing.h"
#include "explain/breach.h"
#include "setup/setup.h"

// qemu never runs stale code, so a missing flush cannot be why a cell failed there.
static bool breach_explains(const Investigation *state, BreachKind kind, const Cause *cause)
{
    if (equal(cause->id, state->explanation->cause.id))
        return true;
    // Only a signal makes a load from below the stack pointer go wrong, and then by chance.
    if (state->own_bug || is_flaky(state) || kind == BREACH_BELOW ||
        (kind == BREACH_CACHE && state->lane->route->is_emulated))
        return false;
    return state->strength <= (kind == BREACH_REGISTER || kind == BREACH_TOC
                                   ? STRENGTH_DIRECT
                                   : STRENGTH_CIRCUMSTANCE);
}

void audit_again(Investigation *state)
{
    static const char change[] = "under the audit";
    Arena *arena = state->arena;
    Lane lane = *state->lane;
    Error error;
    if (state->evidence->build_output)
        return;
    if (lane.route->is_remote &&
        !peers_emulated_twin(arena, state->laboratory, state->failed->cell, &lane))
        return;
    if (!lane.route->is_emulated || !*lane_get(arena, &lane, KEY_AUDIT) || !has_runs(state))
        return;
    if (!lane.state.is_audited && !setup_audit(arena, &lane, announce_nothing, &error)) {
        write_down(state, change, EFFECT_UNKNOWN, copy(arena, error.text));
        return;
    }
    Trial trial = try_plan(state, (TrialPlan){.lane = &lane});
    Breach breach = audit_read(arena, &trial.workspace).breach;
    if (breach.kind == BREACH_NONE) {
        write_down(state, change, trial.effect, trial.detail ? trial.detail : "no rule was broken");
        return;
    }
    Cause cause = breach_cause(arena, &breach);
    write_down(state, change, trial.effect, cause.summary);
    if (breach_explains(state, breach.kind, &cause)) {
        state->shown = cause;
        state->proof = (Proof){.kind = PROOF_AUDIT};
        if (breach.bytes)
            trace_breach(arena, state->failed, &lane, state->explanation);
    } else {
        cause_suspect(arena, &state->after,
                      cause_doubted(&cause, "this is a fault, though it need not be why the case "
                                            "fails: mend it, and run the case again"));
    }
}
