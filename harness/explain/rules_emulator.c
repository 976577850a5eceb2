// Faults that are qemu-user's own. Those of one CPU are listed in its file, as `emulator-faults`.
#include "explain/comparison.h"
#include "explain/rules.h"

#include <string.h>

enum { STACK_SEARCHED = 16384 };

static bool is_emulated(const Scene *scene)
{
    return scene->evidence->route->is_emulated;
}

static bool is_prone_to(const Scene *scene, const char *fault)
{
    Strings faults = split_words(scene->arena, cpu_get(scene->cpu, CPU_EMULATOR_FAULTS));
    return is_emulated(scene) && strings_have(&faults, fault);
}

static bool blame_emulator(Scene *scene, const char *summary, const char *way_round)
{
    return blame(scene, CAUSE_EMULATOR_ARTEFACT, summary,
                 "check it on a real kernel with `bringup run --confirm`; under qemu, %s",
                 way_round);
}

bool emulator_died(Scene *scene)
{
    const char *line = line_matching(
        scene, is_emulated(scene) ? scene->evidence->output : NULL,
        "^qemu[-a-z0-9_]*: (fatal|.*Assertion|QEMU internal SIG|unhandled CPU exception)|"
        "ERROR:[./]*(accel|tcg|target|linux-user)/.*(assertion failed|should not be reached)");
    if (!line || !scene->evidence->signal)
        return false;
    observe(scene, "qemu printed \"%s\"", line);
    return blame_emulator(scene, "qemu itself crashed", "try a newer version");
}

// Where on the stack a signal handler's return address is; 0 if no handler is running.
static uint64_t handler_return_slot(Scene *scene)
{
    unsigned char wanted[16], found[sizeof wanted];
    size_t size = hex_decode(cpu_get(scene->cpu, CPU_SIGNAL_RETURN), wanted, sizeof wanted);
    uint64_t word;
    for (uint64_t slot = scene->sp; size && slot - scene->sp < STACK_SEARCHED;
         slot += scene->cpu->word) {
        if (!evidence_word(scene->evidence, slot, &word))
            break;
        if (!is_executable(scene, word))
            continue;
        if (!evidence_read(scene->evidence, word, found, size))
            continue;
        if (memcmp(found, wanted, size) == 0)
            return slot;
    }
    return 0;
}

bool emulator_handler_stack(Scene *scene)
{
    if (!is_prone_to(scene, "handler-stack"))
        return false;
    if (!stack_misaligned(scene))
        return false;
    uint64_t slot = handler_return_slot(scene);
    if (!slot || slot % 16)
        return false;
    observe(scene,
            "a signal handler was entered with %s = " HEX ", 8 bytes from where Linux puts it",
            cpu_role(scene->cpu, ROLE_SP), slot);
    return blame_emulator(scene, "qemu enters signal handlers with a misaligned stack",
                          "give the handler __attribute__((force_align_arg_pointer))");
}

bool emulator_unaligned(Scene *scene)
{
    if (!is_prone_to(scene, "unaligned"))
        return false;
    if (!unaligned_access(scene))
        return false;
    if (!line_matching(scene, fault_instruction(scene), cpu_get(scene->cpu, CPU_KERNEL_COMPLETES)))
        return false;
    return blame_emulator(scene, "Linux completes this misaligned access, and qemu does not",
                          "align the object, which is also far faster on hardware");
}

// Which argument of the call is the signal's number.
static size_t signal_argument(const FailedCall *call)
{
    if (equal(call->name, "rt_sigaction"))
        return 0;
    return strstr(call->name, "tg") ? 2 : 1;
}

bool emulator_signals(Scene *scene)
{
    const Evidence *evidence = scene->evidence;
    for (size_t i = 0; is_emulated(scene) && i < evidence->failed_call_count; i++) {
        const FailedCall *call = &evidence->failed_calls[i];
        size_t at = signal_argument(call);
        const char *number = at < call->arguments.count ? call->arguments.items[at] : "";
        if (*call->name == 'm' || !equal(call->error, "EINVAL") ||
            !(equal(number, "63") || equal(number, "64")) ||
            !(evidence->hung_after ||
              gave_up_with(scene, "invalid argument|EINVAL|errno|sig|kill|raise")))
            continue;
        observe(scene, "%s failed with EINVAL for signal %s, which Linux accepts", call->name,
                number);
        return blame_emulator(scene, "qemu cannot deliver the two highest real-time signals",
                              "use a signal no higher than SIGRTMAX - 2");
    }
    return false;
}

// It passes on the same CPU without qemu; or on a real kernel, and on no emulated CPU.
static bool fails_only_under_qemu(const Scene *scene)
{
    const Evidence *evidence = scene->evidence;
    Comparison comparison = comparison_make(evidence);
    for (EACH(const Peer, peer, evidence->peers, evidence->peer_count))
        if (peer->passed && peer->traits.machine == comparison.own.machine &&
            !equal(peer->traits.of[TRAIT_EMULATION], comparison.own.of[TRAIT_EMULATION]))
            return true;
    return comparison.fits[TRAIT_EMULATION] && comparison.failing_cpus > 2;
}

bool emulator_stale_code(Scene *scene)
{
    if (!is_emulated(scene) || scene->faulted || !scene->evidence->code_aliased ||
        evidence_fails_everywhere(scene->evidence))
        return false;
    if (!fails_only_under_qemu(scene))
        doubt(scene,
              "check that code in that mapping is run, then rewritten, then run again; `bringup "
              "run --confirm` tries a real kernel");
    observe(scene, "one file is mapped shared twice, once executable and once writable");
    observe(scene, "once code there has run, qemu keeps its translation whatever is written");
    return blame_emulator(scene, "qemu misses code that is rewritten through a second mapping",
                          "write through the executable mapping, or map it afresh after a write");
}
