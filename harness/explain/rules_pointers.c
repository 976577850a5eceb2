// Bad pointers that are a good one with some of its bits lost or changed.
#include "explain/rules.h"

#include "evidence/symbols.h"

enum {
    SMALL_NUMBER =
        0x400, // below this, a value is more likely a count, or a field of a null pointer
    UNLIKELY_NUMBER = 0x100000,
    NEARBY = 0x10000,
    LARGE_REGION = 64 << 20,
    LARGEST_ELEMENT = 256,
};

static const uint64_t HALF = (uint64_t)1 << 32;

// The unmapped address at which a 64-bit program faulted.
static bool wild_address(Scene *scene, uint64_t *address)
{
    *address = scene->pc;
    if (!scene->bad_access || scene->cpu->word != 8 || !scene->evidence->region_count)
        return false;
    if (!scene->astray && !data_address(scene, address))
        return false;
    return !evidence_region(scene->evidence, *address);
}

// The register of the faulting instruction that holds the pointer itself, without a field's offset.
static uint64_t base_pointer(Scene *scene, uint64_t address)
{
    Strings words =
        split(scene->arena, scene->astray ? "" : fault_instruction(scene), " ,()[]%$+!");
    uint64_t value;
    for (size_t i = words.count; i-- > 1;)
        if (evidence_register(scene->evidence, NULL, words.items[i], &value) &&
            value - address + NULL_PAGE < (uint64_t)2 * NULL_PAGE)
            return value;
    return address;
}

bool is_still_held(const Scene *scene, uint64_t address, uint64_t slack)
{
    const Evidence *evidence = scene->evidence;
    uint64_t word;
    for (EACH(const Register, each, evidence->threads->registers,
              evidence->threads->register_count))
        if (address - each->value <= slack)
            return true;
    uint64_t top = scene->sp + (uint64_t)cpu_number(scene->cpu, CPU_STACK_BIAS);
    for (uint64_t slot = top; slot - top < SMALL_NUMBER; slot += scene->cpu->word)
        if (evidence_word(evidence, slot, &word) && address - word <= slack)
            return true;
    return false;
}

bool pointer_truncated(Scene *scene)
{
    const Evidence *evidence = scene->evidence;
    uint64_t address, whole = 0, offset = 1;
    if (!wild_address(scene, &address) || !evidence->thread_count)
        return false;
    uint64_t bad = base_pointer(scene, address), low = bad % HALF;
    if (low < SMALL_NUMBER || (bad != low && bad != (uint64_t)(int64_t)(int32_t)low))
        return false;
    for (EACH(const Region, region, evidence->map, evidence->region_count)) {
        uint64_t candidate = region->start + (low - region->start) % HALF;
        if (candidate >= HALF && candidate < region->end && region->readable &&
            (region->executable || !scene->astray))
            whole = candidate;
    }
    if (!whole)
        return false;
    const char *name = NULL;
    symbol_at(evidence, whole, &name, &offset);
    observe(scene,
            "%s used " HEX ", which is not mapped; it is the low half of " HEX "%s, which is",
            fault_place(scene), bad, whole, offset ? "" : format(scene->arena, " (%s)", name));
    // Under qemu the program lies just above a multiple of 4 GiB, so any small number fits.
    // So does any number at all, in a heap of gigabytes.
    const Region *home = evidence_region(evidence, whole);
    bool is_rare = low > UNLIKELY_NUMBER && low % NEARBY && home->end - home->start < LARGE_REGION;
    bool telling = !offset || is_still_held(scene, whole, 0) || is_rare;
    if (!telling && evidence_fails_everywhere(evidence))
        return false;
    if (!telling)
        doubt(scene, "run it on a 32-bit target, or build it with -Wpointer-to-int-cast");
    return blame(scene, CAUSE_POINTER_TRUNCATED, "a pointer was cut to 32 bits",
                 "keep it in a uintptr_t, and load, store and emit all 64 bits; declare every "
                 "function that returns one");
}

// Whether a register has what looks like that index, before or after it was scaled.
static bool holds_index(const Scene *scene, int64_t size)
{
    const Thread *thread = scene->evidence->threads;
    for (EACH(const Register, each, thread->registers, thread->register_count)) {
        int64_t value = (int64_t)each->value, half = (int64_t)HALF;
        if (size > 0 ? value >= half / 2 && value < size * half
                     : value < -NEARBY && value >= size * half)
            return true;
    }
    return false;
}

// A negative 32-bit index that is not sign-extended is 2^32 too large, times the element's size.
bool integer_not_widened(Scene *scene)
{
    const Evidence *evidence = scene->evidence;
    uint64_t address;
    if (!wild_address(scene, &address) || scene->astray || !evidence->thread_count)
        return false;
    // The low half of a wider pointer is for pointer_truncated().
    bool is_half = address + HALF / 2 < HALF + HALF / 2;
    for (int64_t size = -LARGEST_ELEMENT; size <= LARGEST_ELEMENT; size++) {
        uint64_t meant = address - (uint64_t)size * HALF;
        if (!is_readable(scene, meant) || (is_half && meant >= HALF) || meant < NULL_PAGE)
            continue;
        observe(scene,
                "%s used " HEX ", which is not mapped; it is %" PRId64 " * 2^32 %s " HEX
                ", which is",
                fault_place(scene), address, size < 0 ? -size : size, size < 0 ? "below" : "above",
                meant);
        observe_caller(scene);
        // An unsigned index that is counted down past 0 looks the same.
        if (evidence_fails_everywhere(evidence) || address_was_built(scene))
            return false;
        if (!holds_index(scene, size) || !evidence_passes_elsewhere(evidence))
            doubt(scene, "check whether the index or offset there is meant to be negative");
        return blame(
            scene, CAUSE_INTEGER_NOT_WIDENED,
            size > 0 ? "a negative 32-bit value was used as a 64-bit one without its sign"
                     : "an unsigned 32-bit value was sign-extended to 64 bits",
            "extend it as its type demands before it is passed, returned or added to a pointer");
    }
    return false;
}

// SPARC faults at the jump, before the PC has changed.
static bool jump_target(Scene *scene, uint64_t *target)
{
    const char *name = capture(scene, fault_instruction(scene), "^(call|jmpl?) %[a-z0-9]+");
    if (!name)
        return false;
    name = capture(scene, fault_instruction(scene), "%([a-z0-9]+)");
    return evidence_register(scene->evidence, NULL, name, target);
}

bool pc_misaligned(Scene *scene)
{
    const Evidence *evidence = scene->evidence;
    uint64_t unit = (uint64_t)cpu_number(scene->cpu, CPU_CODE_ALIGNMENT), target = scene->pc;
    if (!unit || !scene->faulted || !scene->has_pc)
        return false;
    if (!(target % unit) && signal_is(scene, "SIGBUS"))
        jump_target(scene, &target);
    if (!(target % unit))
        return false;
    // Most wild pointers are misaligned too.
    if (evidence->region_count ? !is_executable(scene, target) : scene->astray)
        return false;
    observe(scene,
            "control went to " HEX ", which is %" PRIu64
            " past %s; instructions lie at multiples of %" PRIu64,
            target, target % unit, address_name(scene->evidence, target - target % unit), unit);
    observe_caller(scene);
    return blame(scene, CAUSE_PC_MISALIGNED, "a branch went to an address that is not aligned",
                 "clear any tag or Thumb bit from the code pointer, and start generated code at a "
                 "multiple of %" PRIu64,
                 unit);
}
