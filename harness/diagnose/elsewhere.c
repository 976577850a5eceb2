// The same case on other targets.
#include "base/path.h"
#include "diagnose/investigation.h"
#include "diagnose/recordings.h"
#include "evidence/unwind.h"

#include <unistd.h>

enum { PEERS_FOR_OWN_BUG = 3 };

// Its system calls, and the last fault that it took although it passed.
static void read_passing_run(Arena *arena, const Trial *trial, Peer *peer)
{
    const char *home = path_absolute(arena, "");
    Recording recording;
    Evidence evidence;
    bool is_recorded = recordings_choose(arena, &trial->workspace, &recording, &evidence);
    if (is_recorded)
        peer->system_calls = evidence.system_calls;
    peer->generates_code = is_recorded && evidence.generates_code;
    if (is_recorded && evidence.fault_count) {
        recording_read_last_fault(&recording, &evidence);
        unwind(&evidence, false);
        peer->signal = evidence.signal;
        peer->address = evidence.address;
        if (evidence.thread_count && evidence.threads->frame_count)
            peer->function = evidence.threads->frames->function;
    }
    (void)!chdir(home);
}

static bool is_worth_watching(const Investigation *state)
{
    const Evidence *evidence = state->evidence;
    Strings handlers = split_words(state->arena, "sigaction signal __sysv_signal");
    if (evidence_passes_elsewhere(evidence) || state->strength > STRENGTH_CIRCUMSTANCE)
        return false;
    return calls_have_failure(&evidence->system_calls) || imports_any(state, &handlers);
}

static Peer run_on_peer(Investigation *state, PeerLane *other, bool is_watched)
{
    Evidence *evidence = state->evidence;
    bool is_first = !other->is_tried;
    other->is_tried = true;
    Trial trial = try_plan(state, (TrialPlan){&other->lane, .is_watched = is_watched});
    Peer peer = {other->name, other->traits, trial.effect == EFFECT_PASSED,
                 .alike = trial.effect == EFFECT_SAME};
    other->has_passed = peer.passed;
    if (is_first)
        write_down(state, format(state->arena, "on %s", peer.target), trial.effect, trial.detail);
    if (peer.passed && is_watched)
        read_passing_run(state->arena, &trial, &peer);
    if (is_first && (peer.passed || trial.reached_step))
        *APPEND(state->arena, evidence->peers, evidence->peer_count) = peer;
    return peer;
}

static bool try_peer(Investigation *state, PeerLane *other)
{
    if (!other || other->is_tried || !has_runs(state))
        return false;
    run_on_peer(state, other, is_worth_watching(state));
    return true;
}

bool passes_with_another_jit(Investigation *state)
{
    for (EACH(PeerLane, other, state->peers.items, state->peers.count))
        if ((!other->is_tried || other->has_passed) && has_runs(state) &&
            run_on_peer(state, other, true).generates_code)
            return true;
    return false;
}

static void weigh_peers(Investigation *state)
{
    Evidence *evidence = state->evidence;
    apply_rules(state);
    compare_types(state);
    state->own_bug =
        evidence_fails_everywhere(evidence)
            ? "it fails in the same way on another target, and passes on none that was tried"
            : NULL;
}

void look_for_a_pass(Investigation *state)
{
    Evidence *evidence = state->evidence;
    size_t most =
        is_compiled_c(state) && state->strength <= STRENGTH_CIRCUMSTANCE ? PEERS_FOR_OWN_BUG : 1;
    for (size_t tried = 0; tried < most && !evidence_passes_elsewhere(evidence); tried++)
        if (!try_peer(state, peers_choose(&state->peers, evidence)))
            break;
    weigh_peers(state);
}

// Any one of them may refute the trait that the others agree on.
void try_every_peer(Investigation *state)
{
    Evidence *evidence = state->evidence;
    if (!is_compiled_c(state) || evidence->build_output || !evidence_passes_elsewhere(evidence))
        return;
    // The stand-in lacks much of a C library, so a failure there refutes nothing.
    for (EACH(PeerLane, other, state->peers.items, state->peers.count))
        if (!other->lane.route->has_own_loader)
            try_peer(state, other);
    evidence->has_every_peer = !state->is_spent;
    weigh_peers(state);
}
