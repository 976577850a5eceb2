// Failures that follow one trait from target to target.
#include "explain/comparison.h"
#include "explain/rules.h"

typedef struct {
    CauseId id;
    const char *summary, *fix; // NULL for a trait that can only keep another from being blamed
} Meaning;

static const Meaning meanings[TRAIT_COUNT] = {
    [TRAIT_BYTE_ORDER] = {CAUSE_BYTE_ORDER, "the program depends on the byte order",
                          "look for memory that is written with one width and read with another: a "
                          "cast pointer, a union, a memcpy, a file format"},
    [TRAIT_LOW_HALF] = {CAUSE_BYTE_ORDER, "the program depends on the byte order",
                        "look for a 32-bit value that is read from a 64-bit slot, or the reverse; "
                        "here its bytes lie 4 further on"},
    [TRAIT_WORD_SIZE] = {CAUSE_WORD_SIZE, "the program depends on the size of a long or a pointer",
                         "use int64_t or uintptr_t where the width matters, and sizeof in place of "
                         "4 or 8; check shifts, masks and formats"},
    [TRAIT_PAGE_SIZE] = {CAUSE_PAGE_SIZE_ASSUMED, "the program depends on the page size",
                         "take it from sysconf(_SC_PAGESIZE), not from a constant"},
    [TRAIT_LIBC] = {CAUSE_LIBC_MISMATCH, "the program depends on one C library's own behaviour",
                    "keep to what POSIX promises, or test for the extension when configuring"},
    [TRAIT_DIVISION] = {CAUSE_DIVISION_DOES_NOT_TRAP,
                        "the program relies on a division to trap, and here it does not",
                        "test for a zero divisor before dividing"},
    [TRAIT_EMULATION] = {CAUSE_EMULATOR_ARTEFACT,
                         "the outcome follows whether qemu-user runs the program",
                         "check it on a real kernel with `bringup run --confirm`"},
    [TRAIT_WIDENING] = {CAUSE_INTEGER_NOT_WIDENED,
                        "a 32-bit argument or result was not extended to 64 bits",
                        "extend it as its type demands before it is passed or returned; call each "
                        "function through its true type"},
};

bool trait_fits(const Scene *scene, Trait trait)
{
    return scene->evidence->peer_count && comparison_make(scene->evidence).fits[trait];
}

static const char *targets_that(Scene *scene, bool passed)
{
    Strings names = {.arena = scene->arena};
    if (!passed)
        strings_add(&names, settings_get(scene->arena, scene->evidence->settings, KEY_TARGET));
    for (EACH(const Peer, peer, scene->evidence->peers, scene->evidence->peer_count))
        if (peer->passed == passed)
            strings_add(&names, peer->target);
    return strings_join(scene->arena, &names, ", ");
}

static bool passes_on_own_cpu(const Scene *scene, const Comparison *comparison)
{
    for (EACH(const Peer, peer, scene->evidence->peers, scene->evidence->peer_count))
        if (peer->passed && peer->traits.machine == comparison->own.machine)
            return true;
    return false;
}

bool one_trait_differs(Scene *scene)
{
    if (!scene->evidence->has_every_peer || !scene->evidence->peer_count)
        return false;
    Comparison comparison = comparison_make(scene->evidence);
    // Between two CPUs, a trait is only one of all the things in which they differ.
    if (comparison.failing_cpus == 1 && comparison.passing_cpus == 1 &&
        !passes_on_own_cpu(scene, &comparison))
        return false;
    const Meaning *meaning = NULL;
    const char *property = NULL;
    for (Trait trait = 0; trait < TRAIT_COUNT; trait++) {
        if (!comparison.fits[trait])
            continue;
        if (!meanings[trait].summary || (meaning && meaning->id != meanings[trait].id))
            return false;
        if (!meaning) {
            meaning = &meanings[trait];
            property = comparison.own.of[trait];
        }
    }
    if (!meaning)
        return false;
    observe(scene, "it fails where the target %s (%s), and passes elsewhere (%s)", property,
            targets_that(scene, false), targets_that(scene, true));
    // Each CPU has code and a compiler of its own too, so only a cure could prove that the trait matters.
    doubt(scene, "look for what its fix describes; each target that is set up tests this further");
    return blame(scene, meaning->id, meaning->summary, "%s", meaning->fix);
}

bool stack_is_scanned(Scene *scene)
{
    if (!scene->evidence->stack_scan)
        return false;
    observe(scene, "at %s it reads the stack word by word, as a conservative collector does",
            scene->evidence->stack_scan);
    doubt(scene, "call __builtin_unwind_init() before the scan, and run it again");
    return blame(
        scene, CAUSE_REGISTER_ROOTS_HIDDEN,
        "a pointer that is only in a callee-saved register is hidden from the scan of the stack",
        "put those registers on the stack first, with __builtin_unwind_init() or getcontext; "
        "setjmp scrambles some of them, or leaves them out");
}
