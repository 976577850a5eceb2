#include "diagnose/investigate.h"

#include "diagnose/investigation.h"
#include "evidence/unwind.h"

// How often the unchanged case runs before any change is tried. A hang has been waited for twice.
enum { FIRST_RUNS = 5, BUDGET_FOR_EACH_LAST_RUN = 8 };

static Investigation begin(const Laboratory *laboratory, const FailedCell *failed,
                           Evidence *evidence, Explanation *explanation)
{
    Arena *arena = evidence->arena;
    const Lane *lane = failed->cell->lane;
    return (Investigation){arena,
                           laboratory,
                           failed,
                           lane,
                           evidence,
                           explanation,
                           lane_remedies(arena, lane),
                           .runs_left =
                               (long)settings_number(&lane->settings, KEY_EXPERIMENT_RUNS)};
}

static void add_suspects(Arena *arena, Explanation *to, const Explanation *from)
{
    for (EACH(const Suspect, suspect, from->suspects, from->suspect_count))
        cause_suspect(arena, to, *suspect);
}

static void conclude(Investigation *state)
{
    Arena *arena = state->arena;
    Explanation *explanation = state->explanation;
    Strings *remarks = &explanation->evidence.remarks;
    if (state->shown.id)
        cause_establish(explanation, state->shown);
    Explanation by_rules = *explanation;
    explanation->suspects = NULL;
    explanation->suspect_count = 0;
    add_suspects(arena, explanation, &state->before);
    add_suspects(arena, explanation, &by_rules);
    add_suspects(arena, explanation, &state->after);
    if (is_flaky(state)) {
        explanation->flaky = (Rate){state->runs, state->failures};
        strings_add(remarks,
                    format(arena, "it is flaky: unchanged, it failed %zu of %zu runs (%.0f%%)",
                           state->failures, state->runs,
                           100 * (double)state->failures / (double)state->runs));
    }
    if (is_explained(state))
        return;
    if (state->own_bug)
        strings_add(remarks,
                    format(arena, "this looks like the program's own bug: %s", state->own_bug));
    if (state->is_spent)
        strings_add(remarks, "some experiments were left out for want of runs; "
                             "'experiment-runs' in the target's local.ini allows more");
}

// What other targets did says nothing of a case that passes and fails as it likes.
static void forget_peers(Investigation *state)
{
    state->evidence->peer_count = 0;
    state->own_bug = NULL;
    state->peers.count = 0;
    apply_rules(state);
}

static Proof proof_of(const Investigation *state)
{
    const Evidence *evidence = state->evidence;
    const Explanation *explanation = state->explanation;
    if (is_flaky(state) || state->is_spent)
        return (Proof){.kind = PROOF_NONE};
    if (state->shown.id)
        return state->proof;
    if (is_explained(state) && state->strength >= STRENGTH_DIRECT)
        return (Proof){.kind = PROOF_RULES};
    for (EACH(const Peer, peer, evidence->peers, evidence->peer_count))
        if (peer->alike && state->own_bug && !is_explained(state) && !explanation->suspect_count)
            return (Proof){PROOF_EVERYWHERE, peer->target};
    return (Proof){.kind = PROOF_NONE};
}

Proof investigate(const Laboratory *laboratory, const FailedCell *failed, Rate so_far,
                  Evidence *evidence, Explanation *explanation)
{
    Investigation state = begin(laboratory, failed, evidence, explanation);
    size_t last_runs = (size_t)state.runs_left / BUDGET_FOR_EACH_LAST_RUN;
    bool is_quick = failed->verdict->failure.manner != MANNER_HANG && !evidence->build_output;
    state.peers = peers_find(state.arena, laboratory, failed->cell);
    state.runs = so_far.runs;
    state.failures = so_far.failures;
    apply_rules(&state);
    check_steadiness(&state, is_quick && last_runs >= FIRST_RUNS ? FIRST_RUNS : 0);
    if (!is_flaky(&state))
        look_for_a_pass(&state);
    compare_calls(&state);
    audit_again(&state);
    try_remedies(&state, false);
    ask_checkers(&state);
    try_remedies(&state, true);
    if (is_quick && !state.shown.id)
        check_steadiness(&state, last_runs);
    if (is_flaky(&state))
        forget_peers(&state);
    if (!is_explained(&state))
        try_every_peer(&state);
    if (!is_explained(&state))
        offer_traits(&state);
    conclude(&state);
    trials_end(state.arena, failed);
    return proof_of(&state);
}

static const Remedy *remedy_named(const Investigation *state, const char *name)
{
    for (EACH(const Remedy, remedy, state->remedies.items, state->remedies.count))
        if (equal(remedy->name, name))
            return remedy;
    return NULL;
}

static bool is_cured_alike(Investigation *state, const Remedy *cure)
{
    Lane lane;
    if (!cure || !peers_changed(state->arena, state->laboratory, state->lane, cure, &lane))
        return false;
    TrialPlan plan = {&lane, .stack_size = cure->stack_size};
    return try_plan(state, plan).effect == EFFECT_PASSED;
}

static bool fails_alike_on(Investigation *state, const char *target)
{
    Lane lane;
    return peers_one(state->arena, state->laboratory, state->failed->cell, target, &lane) &&
           try_plan(state, (TrialPlan){.lane = &lane}).effect == EFFECT_SAME;
}

// Sets state->shown to the cause that the experiment gives this failure, where it gives one itself.
static bool repeat_proof(Investigation *state, Proof proof, const Cause *first)
{
    const Remedy *remedy = remedy_named(state, proof.name);
    if (proof.kind == PROOF_EVERYWHERE)
        return fails_alike_on(state, proof.name);
    // A checker's line is not to be had from the cure alone.
    if (proof.kind == PROOF_CURE)
        return !equal(first->id, cause_name(CAUSE_UNDEFINED_BEHAVIOUR)) &&
               is_cured_alike(state, remedy);
    state->peers = peers_find(state->arena, state->laboratory, state->failed->cell);
    unwind(state->evidence, false);
    apply_rules(state);
    if (proof.kind == PROOF_AUDIT)
        audit_again(state);
    if (proof.kind == PROOF_CHECKER && remedy)
        state->shown = ask_checker(state, remedy, &(bool){0});
    else if (cause_may_be_corruption(cause_so_far(state)->id))
        ask_checkers(state);
    state->shown = *cause_so_far(state);
    return equal(state->shown.id, first->id);
}

bool investigate_confirm(const Laboratory *laboratory, const FailedCell *failed, Proof proof,
                         Evidence *evidence, Explanation *explanation)
{
    Explanation own = {.evidence.remarks.arena = evidence->arena};
    Investigation state = begin(laboratory, failed, evidence, &own);
    bool holds = proof.kind != PROOF_NONE && repeat_proof(&state, proof, &explanation->cause);
    trials_end(state.arena, failed);
    if (holds && state.shown.id) {
        state.shown.symptom = explanation->cause.symptom;
        explanation->cause = state.shown;
    }
    return holds;
}
