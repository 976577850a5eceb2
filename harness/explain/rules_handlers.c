// Code that the system calls: the handlers of faults, and the destructors of keys.
#include "explain/rules.h"

enum { ENDLESS_FAULTS = 100 };

static const FailedCall *refused_stack(const Evidence *evidence)
{
    for (EACH(const FailedCall, call, evidence->failed_calls, evidence->failed_call_count))
        if (equal(call->name, "sigaltstack") && equal(call->error, "ENOMEM"))
            return call;
    return NULL;
}

bool alternate_stack_refused(Scene *scene)
{
    if (!refused_stack(scene->evidence))
        return false;
    if (!stack_overflow(scene) && !gave_up_with(scene, "sigaltstack|(alt|alternate|signal).?stack"))
        return false;
    observe(scene, "sigaltstack had failed with ENOMEM, so a handler has no stack of its own");
    if (!scene->faulted && !*scene->last_words)
        doubt_unless_port(scene, "check what sigaltstack returns");
    return blame(scene, CAUSE_ALTERNATE_STACK_TOO_SMALL,
                 "the alternate signal stack is too small for this CPU",
                 "size it from sysconf(_SC_SIGSTKSZ) plus what the handler needs, and check the "
                 "result of sigaltstack");
}

// A target on which the program passed, having taken that signal.
static const Peer *peer_that_recovered(const Scene *scene, const char *signal)
{
    for (EACH(const Peer, peer, scene->evidence->peers, scene->evidence->peer_count))
        if (peer->passed && peer->signal && equal(peer->signal, signal))
            return peer;
    return NULL;
}

static bool is_same_fault(Scene *scene, const Peer *peer)
{
    const Evidence *evidence = scene->evidence;
    uint64_t address;
    if (peer->function && evidence->thread_count && evidence->threads->frame_count &&
        evidence->threads->frames->function)
        return equal(peer->function, evidence->threads->frames->function);
    if (data_address(scene, &address) && address < NULL_PAGE)
        return peer->address < NULL_PAGE;
    return !peer->function && is_generated_code(scene, scene->pc);
}

static bool blame_context(Scene *scene)
{
    const char *file = settings_get(scene->arena, scene->evidence->settings, KEY_CONTEXT);
    return blame(scene, CAUSE_SIGNAL_CONTEXT_LAYOUT,
                 "the handler did not recover from a fault that it is meant to, as if it read the "
                 "wrong register",
                 "check where it reads and sets the PC in the ucontext_t%s",
                 *file ? format(scene->arena, "; %s has this target's fields", file) : "");
}

// A handler that sets some other register than the PC returns to the same fault, for ever.
static bool faults_for_ever(Scene *scene)
{
    const Evidence *evidence = scene->evidence;
    if (evidence->fault_count < ENDLESS_FAULTS ||
        (!evidence->hung_after && !equal(evidence->ending, "timed out")))
        return false;
    const Peer *peer = peer_that_recovered(scene, evidence->faults_taken.items[0]);
    if (!peer)
        return false;
    observe(scene,
            "it took %s %zu times and got no further; on %s its handler recovers from that signal",
            peer->signal, evidence->fault_count, peer->target);
    // One that means to unprotect a page, and fails to, goes round as well.
    if ((equal(peer->signal, "SIGSEGV") || equal(peer->signal, "SIGBUS")) &&
        peer->address >= NULL_PAGE)
        doubt(scene, "check whether the handler means to change the PC, or the page's protection");
    return blame_context(scene);
}

static bool pc_is_after(Scene *scene, const Cpu *cpu, const char *signal)
{
    Strings signals = split_words(scene->arena, cpu_get(cpu, CPU_PC_AFTER));
    return strings_have(&signals, signal);
}

// A target whose handler recovered from a trap, and was given the PC of the trap itself. The same
// trap need not raise the same signal there.
static const Peer *peer_with_pc_at_trap(Scene *scene)
{
    for (EACH(const Peer, peer, scene->evidence->peers, scene->evidence->peer_count))
        if (peer->passed && peer->signal && !equal(peer->signal, "SIGSEGV") &&
            !equal(peer->signal, "SIGBUS") && !pc_is_after(scene, &peer->traits.cpu, peer->signal))
            return peer;
    return NULL;
}

static bool reached_handler(const Evidence *evidence)
{
    return (evidence->ending && !equal(evidence->ending, evidence->signal)) ||
           evidence->fault_count > 1;
}

bool pc_after_instruction(Scene *scene)
{
    const Evidence *evidence = scene->evidence;
    const Peer *peer = peer_with_pc_at_trap(scene);
    const char *signal = NULL;
    for (EACH(const char *, each, evidence->faults_taken.items, evidence->faults_taken.count))
        if (pc_is_after(scene, scene->cpu, *each) && (!signal || equal(*each, evidence->signal)))
            signal = *each;
    if (!peer || !signal)
        return false;
    bool gave_up = signal_is(scene, signal) && is_same_fault(scene, peer);
    if (gave_up && !reached_handler(evidence))
        return false;
    observe(scene,
            "on %s its handler recovers from a %s, and is given the PC of the instruction "
            "that raised it",
            peer->target, peer->signal);
    observe(scene, "on this CPU the context of a %s has the PC of the next instruction", signal);
    if (gave_up)
        observe(scene, "the handler gave up on the %s at %s", signal, fault_place(scene));
    else
        doubt(scene, "print the PC that the handler reads, and the one at which it resumes");
    return blame(scene, CAUSE_SIGNAL_PC_AFTER_INSTRUCTION,
                 "the handler takes the context's PC for that of the instruction which trapped, "
                 "and here it is past it",
                 "step back over the instruction before looking the PC up, or use si_addr where "
                 "it is set; do not step forward again to resume");
}

bool handler_gave_up(Scene *scene)
{
    const Evidence *evidence = scene->evidence;
    if (pc_after_instruction(scene) && !is_doubted(scene))
        return false;
    forget_observations(scene);
    if (faults_for_ever(scene))
        return true;
    if (!scene->faulted || scene->astray || !evidence->signal || stack_overflow(scene))
        return false;
    forget_observations(scene);
    const Peer *peer = peer_that_recovered(scene, evidence->signal);
    bool handled = evidence->ending && !equal(evidence->ending, evidence->signal);
    if (peer && is_same_fault(scene, peer)) {
        observe(scene, "on %s it takes the same %s, and its handler recovers", peer->target,
                peer->signal);
    } else if (!handled || !is_generated_code(scene, scene->pc) ||
               evidence_fails_everywhere(evidence)) {
        return false;
    }
    // A handler has many grounds to give up: the address, the signal's code, the instruction.
    doubt(scene, "print the PC and the address that the handler reads, and compare them with "
                 "those here");
    observe(scene, "the %s at %s%s %s", evidence->signal, fault_place(scene),
            is_generated_code(scene, scene->pc) ? ", in generated code," : "",
            handled
                ? format(scene->arena, "reached a handler, which gave up (%s)", evidence->ending)
                : "ended the program");
    if (!reached_handler(evidence))
        doubt(scene, "check that a handler for this signal is installed on this target");
    return blame_context(scene);
}

bool division_did_not_trap(Scene *scene)
{
    const Peer *peer = peer_that_recovered(scene, "SIGFPE");
    if (!peer || strings_have(&scene->evidence->faults_taken, "SIGFPE") ||
        scene->evidence->build_output)
        return false;
    observe(scene, "on %s it takes a SIGFPE%s and passes; here no SIGFPE came", peer->target,
            peer->function ? format(scene->arena, " in %s", peer->function) : "");
    // A fault may have come before the program got as far as the division.
    if (scene->faulted)
        doubt(scene, "check whether the program reached that division");
    return blame(
        scene, CAUSE_DIVISION_DOES_NOT_TRAP,
        "the program relies on a division to trap, and here it does not",
        "test for a zero divisor, and for the smallest integer divided by -1, before dividing");
}

bool fault_in_destructor(Scene *scene)
{
    const Evidence *evidence = scene->evidence;
    if (!evidence->in_destructor || !evidence->signal)
        return false;
    observe(scene, "the %s at %s came inside the destructor of a pthread key", evidence->signal,
            fault_place(scene));
    if (evidence->lost_key)
        observe(scene, "the destructor had asked for a key whose value the exiting thread had "
                       "cleared already");
    else if (evidence_fails_everywhere(evidence))
        return false;
    if (!evidence->lost_key || (scene->faulted && !is_null_fault(scene)))
        doubt(scene, "check whether it uses what another key's destructor frees");
    return blame(scene, CAUSE_KEY_DESTRUCTOR_ORDER,
                 "a key's destructor used thread data that was gone already",
                 "destructors run in no fixed order, each after its key is cleared: keep the "
                 "thread's data under one key, and use the destructor's argument");
}
