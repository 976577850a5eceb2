// Telling what a change does from what chance does.
#include "diagnose/investigation.h"

enum { RUNS_FOR_A_RATE = 20 };

// A run tries tens of changes on each of tens of failures, and none may be believed wrongly.
static const double most_chance = 2.5e-5;

bool is_flaky(const Investigation *state)
{
    return state->failures < state->runs;
}

// False if that run could not tell.
static bool run_unchanged(Investigation *state)
{
    Trial trial = try_plan(
        state, (TrialPlan){state->lane, .product = first_product(state->arena, state->failed)});
    if (trial.effect == EFFECT_UNKNOWN)
        return false;
    state->runs++;
    state->failures += trial.effect != EFFECT_PASSED;
    return true;
}

void check_steadiness(Investigation *state, size_t runs)
{
    while (state->runs < (is_flaky(state) ? RUNS_FOR_A_RATE : runs) && has_runs(state))
        if (!run_unchanged(state))
            return;
}

// If the change did nothing, the chance that all of the failures fell on the unchanged runs.
static double chance_of(const Investigation *state, size_t passes)
{
    double chance = 1;
    for (size_t i = 0; i < state->failures; i++)
        chance *= (double)(state->runs - i) / (double)(state->runs + passes - i);
    return chance;
}

Effect confirm_cure(Investigation *state, TrialPlan plan, const Trial *passed, size_t *passes)
{
    size_t passes_a_run = state->failed->verdict->failure.manner == MANNER_HANG ? 6 : 1;
    bool has_run_since = false;
    plan.product = trial_keep_product(state->arena, state->failed, passed);
    // The unchanged case must run again after the cure, or it may have mended itself.
    for (*passes = 1; chance_of(state, *passes) > most_chance || !has_run_since;) {
        if (!has_runs(state))
            return EFFECT_UNKNOWN;
        size_t failures = state->failures;
        if (has_run_since && *passes < state->runs * passes_a_run) {
            if (try_plan(state, plan).effect != EFFECT_PASSED)
                return EFFECT_SAME;
            ++*passes;
        } else if (!run_unchanged(state)) {
            return EFFECT_UNKNOWN;
        } else if (state->failures > failures) {
            has_run_since = true;
        }
    }
    return EFFECT_PASSED;
}
