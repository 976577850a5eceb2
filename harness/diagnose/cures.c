// The changes that the target and the runtime list, one at a time.
#include "diagnose/investigation.h"

// As confirm_cure(), from the first try on.
static Effect try_remedy(Investigation *state, const Remedy *remedy)
{
    Lane lane;
    if (!peers_changed(state->arena, state->laboratory, state->lane, remedy, &lane) ||
        !has_runs(state))
        return EFFECT_DIFFERENT;
    TrialPlan plan = {&lane, .stack_size = remedy->stack_size};
    Trial trial = try_plan(state, plan);
    if (trial.effect != EFFECT_PASSED || remedy->refutes) {
        write_down(state, remedy->change, trial.effect, trial.detail);
        return trial.effect == EFFECT_UNKNOWN ? EFFECT_DIFFERENT : trial.effect;
    }
    size_t passes;
    Effect effect = confirm_cure(state, plan, &trial, &passes);
    const char *detail =
        format(state->arena, "%zu times, where the unchanged case failed %zu of %zu", passes,
               state->failures, state->runs);
    if (effect != EFFECT_PASSED)
        detail = effect == EFFECT_SAME ? "it passed at first, but that was chance"
                                       : "it passed, but chance was not ruled out";
    write_down(state, remedy->change, effect, detail);
    return effect;
}

// What the rules have said of one of the remedy's causes, as a cause or as a suspect. It has no id if
// they have said nothing.
static Cause foreseen(const Investigation *state, const Remedy *remedy)
{
    const Explanation *explanation = state->explanation;
    if (explanation->cause.id && strings_have(&remedy->causes, explanation->cause.id))
        return explanation->cause;
    for (EACH(const Suspect, suspect, explanation->suspects, explanation->suspect_count))
        if (strings_have(&remedy->causes, suspect->id))
            return (Cause){suspect->id, suspect->summary, suspect->fix,
                           .evidence = suspect->evidence};
    return (Cause){.evidence.arena = state->arena};
}

// `found` is what a checker said once the cure was known; it has no id if none did.
static void conclude_from_cure(Investigation *state, const Remedy *remedy, Cause found,
                               bool is_sure)
{
    Arena *arena = state->arena;
    if (!remedy->causes.count && !found.id) {
        state->own_bug = remedy->summary;
        return;
    }
    Cause cause = found.id ? found : foreseen(state, remedy);
    bool is_proof = is_sure && (remedy->proves || cause.id);
    // A program may rely on what only an interpreter does, but then no target's JIT would pass it.
    if (is_proof && remedy->is_universal && remedy->is_broad && !is_compiled_c(state))
        is_proof = passes_with_another_jit(state);
    if (!cause.id || cause.certainty == CERTAINTY_SYMPTOM)
        cause = (Cause){remedy->causes.items[0], remedy->summary, remedy->fix,
                        .evidence = cause.evidence};
    strings_add(&cause.evidence, format(arena, "%s, it passes", remedy->change));
    if (!is_proof) {
        cause_suspect(arena, remedy->is_broad ? &state->after : &state->before,
                      cause_doubted(&cause, remedy->settle));
        return;
    }
    // A checker's report need not be what a cure of many things has cured.
    cause.certainty = found.id && remedy->is_broad ? CERTAINTY_LIKELY : CERTAINTY_PROVEN;
    state->shown = cause;
    state->proof = (Proof){PROOF_CURE, remedy->name};
    state->own_bug = NULL;
}

static bool applies(const Investigation *state, const Remedy *remedy)
{
    if (remedy->imports.count && !imports_any(state, &remedy->imports))
        return false;
    return !remedy->is_on_suspicion || foreseen(state, remedy).id;
}

static bool is_worth_trying(const Investigation *state, const Remedy *remedy)
{
    const Evidence *evidence = state->evidence;
    if (state->shown.id || remedy->refines.count || remedy->reports || !applies(state, remedy) ||
        remedy->mends_build != (evidence->build_output != NULL))
        return false;
    if (foreseen(state, remedy).id)
        return true;
    if (remedy->stack_size && !evidence->signal)
        return false;
    if (state->own_bug && !remedy->is_universal)
        return false;
    return state->strength <= (remedy->is_broad ? STRENGTH_SYMPTOM : STRENGTH_CIRCUMSTANCE);
}

// What follows a cure: the checkers that may find its line, the narrower changes that may take its
// place, and those that should cure the case too if its cause were right.
static void follow_cure(Investigation *state, const Remedy *cure)
{
    for (EACH(const Remedy, next, state->remedies.items, state->remedies.count)) {
        if (!strings_have(&next->refines, cure->name) || !applies(state, next))
            continue;
        if (next->reports) {
            Cause found = ask_checker(state, next, &(bool){0});
            if (!found.id)
                continue;
            conclude_from_cure(state, cure, found, true);
            return;
        }
        Effect effect = try_remedy(state, next);
        if (next->refutes && next->causes.count && effect == EFFECT_SAME) {
            Cause cause = {next->causes.items[0], next->summary, next->fix,
                           .evidence.arena = state->arena};
            strings_add(&cause.evidence, format(state->arena, "%s, it passes; %s, it fails alike",
                                                cure->change, next->change));
            cause_suspect(state->arena, &state->before, cause_doubted(&cause, next->settle));
        } else if (!next->refutes && effect == EFFECT_PASSED) {
            follow_cure(state, next);
            return;
        }
    }
    conclude_from_cure(state, cure, (Cause){0}, !state->is_spent);
}

void try_remedies(Investigation *state, bool broad)
{
    for (EACH(const Remedy, remedy, state->remedies.items, state->remedies.count)) {
        if (remedy->is_broad != broad || !is_worth_trying(state, remedy))
            continue;
        Effect effect = try_remedy(state, remedy);
        if (effect == EFFECT_PASSED)
            follow_cure(state, remedy);
        else if (effect == EFFECT_UNKNOWN && !is_flaky(state))
            conclude_from_cure(state, remedy, (Cause){0}, false);
    }
}
