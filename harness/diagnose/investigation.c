#include "diagnose/investigation.h"

#include "base/signals.h"

// A run that does not end costs as much as this many that do.
enum { COST_OF_A_HANG = 8 };

bool has_runs(Investigation *state)
{
    if (state->runs_left <= 0)
        state->is_spent = true;
    return state->runs_left > 0 && !signals_interrupted();
}

// The clock only tells a hang. A change may make a program hang that did not, or many times slower.
static double seconds_for_trial(const Investigation *state)
{
    const FailedCell *failed = state->failed;
    double seconds = settings_number(&state->lane->settings, KEY_EXPERIMENT_SECONDS);
    if (failed->verdict->failure.manner != MANNER_HANG)
        seconds = 10 * state->lane->timeout_scale + 20 * failed->verdict->seconds;
    return seconds < failed->timeout ? seconds : failed->timeout;
}

Trial try_plan(Investigation *state, TrialPlan plan)
{
    plan.seconds = seconds_for_trial(state);
    Trial trial = trial_of_failure(state->arena, state->failed, &plan);
    state->runs_left -= trial.hung ? COST_OF_A_HANG : 1;
    return trial;
}

void write_down(Investigation *state, const char *change, Effect effect, const char *detail)
{
    Explanation *explanation = state->explanation;
    *APPEND(state->arena, explanation->experiments, explanation->experiment_count) =
        (Experiment){change, effect, detail};
}

void apply_rules(Investigation *state)
{
    state->strength = cause_find(state->evidence, state->explanation);
}

bool is_compiled_c(const Investigation *state)
{
    return !*lane_get(state->arena, state->lane, KEY_BINARY);
}

bool imports_any(const Investigation *state, const Strings *names)
{
    Strings imports = evidence_imports(state->evidence);
    for (EACH(const char *, name, names->items, names->count))
        if (strings_have(&imports, *name))
            return true;
    return false;
}

const Cause *cause_so_far(const Investigation *state)
{
    return state->shown.id ? &state->shown : &state->explanation->cause;
}

bool is_explained(const Investigation *state)
{
    return cause_so_far(state)->certainty > CERTAINTY_SYMPTOM;
}
