#include "diagnose/investigate.h"

#include "base/clock.h"
#include "base/path.h"
#include "base/shell.h"
#include "base/signals.h"
#include "diagnose/peers.h"
#include "diagnose/recordings.h"
#include "evidence/debug_info.h"
#include "evidence/record.h"
#include "evidence/unwind.h"
#include "explain/breach.h"
#include "explain/cause.h"
#include "setup/setup.h"
#include "suite/experiment.h"

#include <unistd.h>

enum { PEERS_FOR_OWN_BUG = 3, MOST_PEERS = 7 };

typedef struct {
    Arena *arena;
    const Laboratory *laboratory;
    const FailedCell *failed;
    const Lane *lane;
    Evidence *evidence;
    Explanation *explanation;
    Strength strength;   // of the cause that the rules give
    Cause proven;        // by a cure or the audit
    Suspect unproven;    // a breach that need not be what failed
    const char *own_bug; // why the program itself is at fault; or NULL
    PeerLanes peers;
    size_t peers_tried;
    double deadline;
    bool is_late; // something was left out for want of time
} Investigation;

static bool is_compiled_c(const Investigation *state)
{
    return !*lane_get(state->arena, state->lane, KEY_BINARY);
}

static void apply_rules(Investigation *state)
{
    state->strength = cause_find(state->evidence, state->explanation);
}

// A trial of a case that hangs would otherwise take all the time that there is.
static double seconds_for_trial(const Investigation *state)
{
    double left = state->deadline - clock_now();
    double share = settings_number(&state->lane->settings, KEY_EXPERIMENT_SECONDS) / 4;
    return state->failed->verdict->status == STATUS_TIMEOUT && share < left ? share : left;
}

static bool has_time(Investigation *state)
{
    const Verdict *verdict = state->failed->verdict;
    double needed = verdict->status == STATUS_TIMEOUT ? 0 : verdict->seconds / 2;
    if (state->deadline - clock_now() < needed + 0.05)
        state->is_late = true;
    return !state->is_late && !signals_interrupted();
}

static Trial try_plan(Investigation *state, TrialPlan plan)
{
    plan.seconds = seconds_for_trial(state);
    return trial_of_failure(state->arena, state->failed, &plan);
}

static void write_down(Investigation *state, const char *change, Effect effect, const char *detail)
{
    Explanation *explanation = state->explanation;
    *APPEND(state->arena, explanation->experiments, explanation->experiment_count) =
        (Experiment){change, effect, detail};
}

static bool imports_any(const Evidence *evidence, const char *const *names)
{
    Strings imports = evidence_imports(evidence);
    for (; *names; names++)
        if (strings_have(&imports, *names))
            return true;
    return false;
}

static void call_witness(Investigation *state)
{
    Arena *arena = state->arena;
    if (!is_compiled_c(state) || state->strength > STRENGTH_CIRCUMSTANCE ||
        !imports_any(state->evidence, WORDS("dlopen", "dlsym", "dlvsym", "pthread_key_create")) ||
        !has_time(state))
        return;
    const char *source = path_join(arena, lane_get(arena, state->lane, KEY_INSTALLED),
                                   "platform/experiments/witness.c");
    Lane lane = *state->lane;
    lane.settings = settings_copy(arena, &lane.settings);
    settings_add(
        arena, &lane.settings, KEY_LIBS,
        shell_join(arena, WORDS("-w", "-xc", source,
                                "-Wl,--wrap=dlopen,--wrap=dlsym,--wrap=dlvsym,--wrap=dlerror",
                                "-Wl,--wrap=pthread_key_create,--wrap=pthread_getspecific")));
    Trial trial = try_plan(state, (TrialPlan){.lane = &lane});
    write_down(state, "with dlopen, dlsym and the destructors of keys watched", trial.effect,
               trial.detail);
    for (size_t i = 0; i < trial.notes.witnessed.count && trial.reached_step; i++)
        witness_read(state->evidence, trial.notes.witnessed.items[i]);
    apply_rules(state);
}

// The last fault that the peer took, although it passed.
static void read_recovered_fault(Arena *arena, const Trial *trial, Peer *peer)
{
    const Workspace *workspace = &trial->workspace;
    const char *home = path_absolute(arena, "");
    Recording recording;
    Evidence evidence;
    if (recordings_choose(arena, workspace, &recording, &evidence) && evidence.fault_count) {
        recording_read_last_fault(&recording, &evidence);
        unwind(&evidence, false);
        peer->signal = evidence.signal;
        peer->address = evidence.address;
        if (evidence.thread_count && evidence.threads->frame_count)
            peer->function = evidence.threads->frames->function;
    }
    (void)!chdir(home);
}

static bool try_peer(Investigation *state)
{
    Evidence *evidence = state->evidence;
    PeerLane *other =
        state->peers_tried < MOST_PEERS ? peers_choose(&state->peers, evidence) : NULL;
    if (!other || !has_time(state))
        return false;
    other->is_tried = true;
    state->peers_tried++;
    bool is_watched = !evidence_passes_elsewhere(evidence) &&
                      state->strength <= STRENGTH_CIRCUMSTANCE &&
                      imports_any(evidence, WORDS("sigaction", "signal", "__sysv_signal"));
    Trial trial = try_plan(state, (TrialPlan){&other->lane, .is_watched = is_watched});
    Peer peer = {other->lane.target->name, other->traits, trial.effect == EFFECT_PASSED,
                 .alike = trial.effect == EFFECT_SAME};
    write_down(state, format(state->arena, "on %s", peer.target), trial.effect, trial.detail);
    if (peer.passed && is_watched)
        read_recovered_fault(state->arena, &trial, &peer);
    if (peer.passed || trial.reached_step)
        *APPEND(state->arena, evidence->peers, evidence->peer_count) = peer;
    return true;
}

static void look_for_a_pass(Investigation *state)
{
    Evidence *evidence = state->evidence;
    size_t most =
        is_compiled_c(state) && state->strength <= STRENGTH_CIRCUMSTANCE ? PEERS_FOR_OWN_BUG : 1;
    while (state->peers_tried < most && !evidence_passes_elsewhere(evidence))
        if (!try_peer(state))
            break;
    if (is_compiled_c(state) && evidence_passes_elsewhere(evidence))
        find_variadic_pointers(evidence);
    apply_rules(state);
    if (evidence_fails_everywhere(evidence))
        state->own_bug =
            "it fails in the same way on another target, and passes on none that was tried";
}

static void compare_traits(Investigation *state)
{
    if (!is_compiled_c(state) || !evidence_passes_elsewhere(state->evidence))
        return;
    while (state->strength == STRENGTH_SYMPTOM && !state->proven.id && try_peer(state))
        apply_rules(state);
}

static void say_nothing(const char *message)
{
    (void)message;
}

// qemu never runs stale code, so a missing flush cannot be why a cell failed there.
static bool breach_explains(const Investigation *state, BreachKind kind, const Cause *cause)
{
    if (equal(cause->id, state->explanation->cause.id))
        return true;
    if (state->own_bug || (kind == BREACH_CACHE && state->lane->route->is_emulated))
        return false;
    return state->strength <= (kind == BREACH_REGISTER || kind == BREACH_TOC
                                   ? STRENGTH_DIRECT
                                   : STRENGTH_CIRCUMSTANCE);
}

static void audit_again(Investigation *state)
{
    Arena *arena = state->arena;
    Lane lane = *state->lane;
    Error error;
    if (state->evidence->build_output || !has_time(state))
        return;
    if (lane.route->is_remote &&
        !peers_emulated_twin(arena, state->laboratory, state->failed->cell, &lane))
        return;
    if (!lane.route->is_emulated || !*lane_get(arena, &lane, KEY_AUDIT))
        return;
    // The tools are made once, which is no part of this cell's cost.
    double start = clock_now();
    if (!lane.state.audit_tools && !setup_audit(arena, &lane, say_nothing, &error)) {
        write_down(state, "under the audit", EFFECT_UNKNOWN, copy(arena, error.text));
        return;
    }
    state->deadline += clock_now() - start;
    Trial trial = try_plan(state, (TrialPlan){.lane = &lane});
    Breach breach = audit_read(arena, &trial.workspace).breach;
    if (breach.kind == BREACH_NONE) {
        write_down(state, "under the audit", trial.effect,
                   trial.detail ? trial.detail : "no rule was broken");
        return;
    }
    Cause cause = breach_cause(arena, &breach);
    write_down(state, "under the audit", trial.effect, cause.summary);
    if (breach_explains(state, breach.kind, &cause))
        state->proven = cause;
    else
        state->unproven = (Suspect){cause.id, cause.summary,
                                    "this is a fault, though it need not be why the case fails: "
                                    "mend it, and run the case again",
                                    cause.evidence, cause.fix};
}

// It passes twice with the change, and still fails without it.
static bool cures(Investigation *state, const Remedy *remedy)
{
    if (!has_time(state))
        return false;
    Lane lane = lane_with_remedy(state->arena, state->lane, remedy);
    TrialPlan plan = {&lane, .stack_size = remedy->stack_size};
    Trial trial = try_plan(state, plan);
    if (trial.effect != EFFECT_PASSED) {
        write_down(state, remedy->change, trial.effect, trial.detail);
        return false;
    }
    // A cure that has been found is worth a little more time.
    state->deadline += settings_number(&state->lane->settings, KEY_EXPERIMENT_SECONDS) / 8;
    bool holds = try_plan(state, plan).effect == EFFECT_PASSED;
    if (holds && state->failed->verdict->status != STATUS_TIMEOUT)
        holds = try_plan(state, (TrialPlan){.lane = state->lane}).effect != EFFECT_PASSED;
    write_down(state, remedy->change, holds ? EFFECT_PASSED : EFFECT_UNKNOWN,
               holds ? "twice" : "it passed once, but that did not hold when it was checked");
    return holds;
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

static void conclude_from_cure(Investigation *state, const Remedy *remedy)
{
    if (!remedy->causes.count) {
        state->own_bug = remedy->summary;
        return;
    }
    Cause cause = foreseen(state, remedy);
    if (!cause.id || cause.certainty == CERTAINTY_SYMPTOM)
        cause = (Cause){remedy->causes.items[0], remedy->summary, remedy->fix,
                        .evidence = cause.evidence};
    cause.certainty = CERTAINTY_PROVEN;
    strings_add(&cause.evidence, format(state->arena, "%s, it passes", remedy->change));
    state->proven = cause;
    state->own_bug = NULL;
}

static bool is_worth_trying(const Investigation *state, const Remedy *remedy)
{
    const Evidence *evidence = state->evidence;
    if (state->proven.id || remedy->refines ||
        remedy->mends_build != (evidence->build_output != NULL))
        return false;
    if (remedy->imports.count && !imports_any(evidence, remedy->imports.items))
        return false;
    if (foreseen(state, remedy).id)
        return true;
    if (remedy->is_on_suspicion || (remedy->stack_size && !evidence->signal))
        return false;
    if (remedy->is_broad && !remedy->is_universal && evidence->peer_count &&
        !evidence_passes_elsewhere(evidence))
        return false;
    if (state->own_bug && !remedy->is_universal)
        return false;
    return state->strength <= (remedy->is_broad ? STRENGTH_SYMPTOM : STRENGTH_CIRCUMSTANCE);
}

static const Remedy *refined(Investigation *state, const Remedies *remedies, const Remedy *broad)
{
    for (EACH(const Remedy, remedy, remedies->items, remedies->count))
        if (equal(remedy->refines, broad->name) && cures(state, remedy))
            return remedy;
    return state->is_late ? NULL : broad;
}

static void try_remedies(Investigation *state, bool broad)
{
    Remedies remedies = lane_remedies(state->arena, state->lane);
    for (EACH(const Remedy, remedy, remedies.items, remedies.count)) {
        if (remedy->is_broad != broad || !is_worth_trying(state, remedy) || !cures(state, remedy))
            continue;
        const Remedy *best = refined(state, &remedies, remedy);
        if (best)
            conclude_from_cure(state, best);
        return;
    }
}

static void conclude(Investigation *state)
{
    Explanation *explanation = state->explanation;
    Strings *remarks = &explanation->evidence.remarks;
    if (state->proven.id)
        cause_establish(explanation, state->proven);
    if (state->unproven.id)
        cause_suspect(state->arena, explanation, state->unproven);
    bool is_explained = explanation->cause.certainty > CERTAINTY_SYMPTOM;
    if (state->own_bug && !is_explained)
        strings_add(remarks, format(state->arena, "this looks like the program's own bug: %s",
                                    state->own_bug));
    if (state->is_late && !is_explained)
        strings_add(remarks, "some experiments were left out for want of time; "
                             "'experiment-seconds' in the target's local.ini allows more");
}

void investigate(const Laboratory *laboratory, const FailedCell *failed, Evidence *evidence,
                 Explanation *explanation)
{
    const Lane *lane = failed->cell->lane;
    Investigation state = {evidence->arena,
                           laboratory,
                           failed,
                           lane,
                           evidence,
                           explanation,
                           .deadline = clock_now() +
                                       settings_number(&lane->settings, KEY_EXPERIMENT_SECONDS)};
    state.peers = peers_find(state.arena, laboratory, failed->cell);
    apply_rules(&state);
    call_witness(&state);
    look_for_a_pass(&state);
    audit_again(&state);
    try_remedies(&state, false);
    compare_traits(&state);
    try_remedies(&state, true);
    conclude(&state);
    trials_end(state.arena, failed);
}
