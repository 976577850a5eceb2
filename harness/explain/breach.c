#include "explain/breach.h"

#include "explain/rules.h"

static void describe_register(Arena *arena, const Breach *breach, Cause *cause)
{
    strings_add(&cause->evidence, format(arena, "%s changed %s, and nothing restored it",
                                         breach->instruction, breach->name));
    strings_add(&cause->evidence,
                format(arena, "%s was " HEX " when %s called %s, and " HEX " when that returned",
                       breach->name, breach->before, breach->caller, breach->callee,
                       breach->after));
    if (breach->kind == BREACH_TOC) {
        cause->id = cause_name(CAUSE_TOC_NOT_RESTORED);
        cause->summary = "a call came back with another TOC";
        cause->fix = format(arena,
                            "save %s in the frame's TOC slot before calling through a descriptor, "
                            "and load it again afterwards",
                            breach->name);
    } else {
        cause->id = cause_name(CAUSE_CALLEE_SAVED_CLOBBERED);
        cause->summary = "a callee changed a register that its caller relies on";
        cause->fix = format(
            arena,
            "save %s in the prologue and restore it in every epilogue, or use a scratch register",
            breach->name);
    }
}

static void describe_stack(Arena *arena, const Breach *breach, Cause *cause)
{
    strings_add(&cause->evidence, format(arena, "%s entered %s with the stack pointer at " HEX,
                                         breach->instruction, breach->callee, breach->after));
    cause->id = cause_name(CAUSE_STACK_MISALIGNED);
    cause->summary = "a compiled function was entered with a misaligned stack";
    cause->fix = "round the caller's frame up to the ABI's alignment, counting the registers that "
                 "it pushes and the arguments on the stack";
}

static void describe_below(Arena *arena, const Breach *breach, Cause *cause)
{
    strings_add(&cause->evidence,
                format(arena,
                       "%s read " HEX ", which was %" PRIu64 " bytes below the stack pointer",
                       breach->instruction, breach->before, breach->after - breach->before));
    cause->id = cause_name(CAUSE_BELOW_STACK_POINTER);
    cause->summary = "a value was read from below the stack pointer, where a signal's frame may "
                     "overwrite it at any time";
    cause->fix =
        "lower the stack pointer before the first store, and raise it only after the last load";
}

static void describe_cache(Arena *arena, const Breach *breach, Cause *cause)
{
    strings_add(
        &cause->evidence,
        format(arena, "%s was written and then run, with no flush between", breach->instruction));
    strings_add(&cause->evidence,
                format(arena, "that page was last written by %s", breach->writer));
    if (breach->caller)
        strings_add(&cause->evidence, format(arena, "the last call was in %s", breach->caller));
    cause->id = cause_name(CAUSE_CACHE_NOT_FLUSHED);
    cause->summary = "code was run without flushing the instruction cache; qemu hides that, and "
                     "hardware fails now and then";
    cause->fix = "flush the whole range after every write and patch, with __builtin___clear_cache; "
                 "on PowerPC, "
                 "where GCC's builtin does nothing, with dcbst, sync, icbi and isync";
}

Cause breach_cause(Arena *arena, const Breach *breach)
{
    Cause cause = {.evidence.arena = arena, .certainty = CERTAINTY_PROVEN};
    if (breach->kind == BREACH_STACK)
        describe_stack(arena, breach, &cause);
    else if (breach->kind == BREACH_BELOW)
        describe_below(arena, breach, &cause);
    else if (breach->kind == BREACH_CACHE)
        describe_cache(arena, breach, &cause);
    else
        describe_register(arena, breach, &cause);
    return cause;
}
