// Loads and stores that fault.
#include "explain/rules.h"

#include "evidence/symbols.h"

#include <stdlib.h>

enum {
    BUS_MISALIGNED = 1,
    VECTOR = 16,
    RED_ZONE = 512,
    PROBE_REACH = 64 << 10, // how far below the SP a prologue may touch the stack
    LARGEST_FRAME = 64 << 20,
    ENDLESS = 200, // frames
};

static uint64_t stack_top(const Scene *scene)
{
    return scene->sp + (uint64_t)cpu_number(scene->cpu, CPU_STACK_BIAS);
}

// x86 reports a misaligned vector as a SIGSEGV with no address.
static bool misaligned_vector(Scene *scene, const char **base, uint64_t *address)
{
    const char *strict = cpu_get(scene->cpu, CPU_ALIGNED_ACCESS);
    if (!scene->bad_access || scene->astray || !*strict || scene->evidence->address)
        return false;
    if (!line_matching(scene, fault_instruction(scene), strict))
        return false;
    if (!operand_address(scene, base, address))
        return false;
    return *address % VECTOR && evidence_region(scene->evidence, *address);
}

bool stack_misaligned(Scene *scene)
{
    const char *base, *sp = cpu_role(scene->cpu, ROLE_SP);
    uint64_t address, alignment = (uint64_t)cpu_number(scene->cpu, CPU_STACK_ALIGNMENT);
    if (!scene->has_sp || !alignment)
        return false;
    if (misaligned_vector(scene, &base, &address)) {
        if (!equal(base, sp) && !(equal(base, cpu_get(scene->cpu, CPU_FRAME)) &&
                                  address - scene->sp + RED_ZONE < PROBE_REACH))
            return false;
        observe(scene, "`%s` at %s needs a multiple of %d, and its stack slot is at " HEX,
                fault_instruction(scene), fault_place(scene), VECTOR, address);
    } else if (signal_is(scene, "SIGBUS") && stack_top(scene) % alignment &&
               line_matching(scene, fault_instruction(scene),
                             format(scene->arena, "\\b%s\\b", sp))) {
        observe(scene, "`%s` at %s faulted with %s = " HEX, fault_instruction(scene),
                fault_place(scene), sp, scene->sp);
    } else {
        return false;
    }
    observe_caller(scene);
    return blame(scene, CAUSE_STACK_MISALIGNED, "a function was entered with a misaligned stack",
                 "keep %s a multiple of %" PRIu64 " at every call: round up the frame of the "
                 "generated or assembly code that leads here",
                 sp, alignment);
}

static bool is_writable(const Scene *scene, uint64_t address)
{
    const Region *region = evidence_region(scene->evidence, address);
    return region && region->writable;
}

static const Region *writable_above(const Scene *scene, uint64_t address)
{
    for (size_t i = 0; i < scene->evidence->region_count; i++)
        if (scene->evidence->map[i].start > address && scene->evidence->map[i].writable)
            return &scene->evidence->map[i];
    return NULL;
}

static bool ran_off_stack(Scene *scene)
{
    const Evidence *evidence = scene->evidence;
    uint64_t sp = stack_top(scene), address = evidence->address;
    const char *base;
    if (!scene->has_sp || sp < PROBE_REACH)
        return false;
    // A push or a call names no address.
    if (!evidence->has_address) {
        if (!operand_address(scene, &base, &address))
            address = sp - scene->cpu->word;
    }
    const Region *stack = writable_above(scene, address);
    if (!stack || is_writable(scene, address) || address + PROBE_REACH < sp ||
        (is_writable(scene, sp) && address > sp) || stack->start - address > LARGEST_FRAME)
        return false;
    observe(scene, "%s touched " HEX ", %" PRIu64 " bytes below the stack at " HEX "; %s is " HEX,
            fault_place(scene), address, stack->start - address, stack->start,
            cpu_role(scene->cpu, ROLE_SP), scene->sp);
    return true;
}

// How many frames are in the function that has most.
static size_t recursion(const Scene *scene, const char **function)
{
    const Thread *thread = scene->evidence->threads;
    size_t most = 0;
    for (size_t i = 0; scene->evidence->thread_count && i < thread->frame_count && i < ENDLESS;
         i++) {
        size_t count = 0;
        for (size_t j = i; thread->frames[i].function && j < thread->frame_count; j++)
            count += equal(thread->frames[i].function, thread->frames[j].function);
        *function = count > most ? thread->frames[i].function : *function;
        most = count > most ? count : most;
    }
    return most;
}

bool stack_overflow(Scene *scene)
{
    const Evidence *evidence = scene->evidence;
    const char *function = NULL;
    if (!scene->bad_access || scene->astray)
        return false;
    size_t repeats = recursion(scene, &function);
    if (evidence->region_count) {
        if (!ran_off_stack(scene))
            return false;
    } else if (repeats < ENDLESS || (evidence->has_address && evidence->address < NULL_PAGE)) {
        return false;
    }
    if (repeats > 3)
        observe(scene, "%zu of the innermost %zu frames are in %s", repeats,
                evidence->threads->frame_count, function);
    return blame(scene, CAUSE_STACK_OVERFLOW, "the thread ran out of stack",
                 "%s, or give it more (pthread_attr_setstacksize, ulimit -s); a handler for this "
                 "fault needs sigaltstack and SA_ONSTACK",
                 repeats > 3 ? "bound the recursion" : "use less stack");
}

static bool misaligned_address(Scene *scene, uint64_t *address)
{
    const Evidence *evidence = scene->evidence;
    const char *base;
    if (misaligned_vector(scene, &base, address))
        return true;
    if (!signal_is(scene, "SIGBUS"))
        return false;
    if (!data_address(scene, address))
        return false;
    if (evidence->has_code)
        return evidence->code == BUS_MISALIGNED && *address % VECTOR;
    return *address % 4 && *cpu_get(scene->cpu, CPU_STRICT_ALIGNMENT);
}

bool unaligned_access(Scene *scene)
{
    uint64_t address;
    if (!misaligned_address(scene, &address))
        return false;
    const char *text = fault_instruction(scene);
    observe(scene, "%s%s used the address " HEX ", which is aligned to only %" PRIu64 " byte%s",
            *text ? format(scene->arena, "`%s` at ", text) : "", fault_place(scene), address,
            address & -address, address & 1 ? "" : "s");
    return blame(scene, CAUSE_UNALIGNED_ACCESS, "memory was accessed at a misaligned address",
                 "align the object, or copy it with memcpy in place of casting the pointer");
}

bool null_call(Scene *scene)
{
    // A return to 0 is a smashed stack, and leaves no call behind it.
    if (scene->evidence->chunk_count && scene->astray && !scene->pc && !last_call(scene).count)
        return false;
    if (!scene->has_pc || scene->pc)
        return false;
    if (signal_is(scene, "SIGILL"))
        observe(scene,
                "the PC is 0; where that page can be read, as on AIX, its zeros give SIGILL");
    else if (scene->astray && scene->bad_access)
        observe(scene, "the PC is 0");
    else
        return false;
    observe_caller(scene);
    return blame(scene, CAUSE_NULL_DEREFERENCE, "a null function pointer was called",
                 "find what should have set that pointer; if it came from dlsym, check the result "
                 "and print dlerror()");
}

bool null_access(Scene *scene)
{
    uint64_t address;
    if (signal_is(scene, "SIGBUS"))
        return false;
    if (!data_address(scene, &address))
        return false;
    if (address >= NULL_PAGE)
        return false;
    const char *text = fault_instruction(scene);
    observe(scene, "%s%s used the address " HEX,
            *text ? format(scene->arena, "`%s` at ", text) : "", fault_place(scene), address);
    observe_caller(scene);
    return blame(scene, CAUSE_NULL_DEREFERENCE, "a null pointer was followed",
                 "find what should have set that pointer; if the runtime faults there on purpose, "
                 "its SIGSEGV handler did not recover");
}
