// From evidence to a cause. docs/causes.md describes each.
#ifndef EXPLAIN_CAUSE_H
#define EXPLAIN_CAUSE_H

#include "evidence/evidence.h"
#include "results/result.h"

typedef enum {
    CAUSE_FUNCTION_DESCRIPTOR,
    CAUSE_TOC_NOT_RESTORED,
    CAUSE_THUMB_STATE,
    CAUSE_MEMORY_NOT_EXECUTABLE,
    CAUSE_BRANCH_OUT_OF_RANGE,
    CAUSE_MISSING_LANDING_PAD,
    CAUSE_ILLEGAL_INSTRUCTION,
    CAUSE_STACK_MISALIGNED,
    CAUSE_STACK_OVERFLOW,
    CAUSE_UNALIGNED_ACCESS,
    CAUSE_NULL_DEREFERENCE,
    CAUSE_PAGE_SIZE_ASSUMED,
    CAUSE_BYTE_ORDER,
    CAUSE_FLOAT_ABI_MISMATCH,
    CAUSE_TLS_UNSUPPORTED,
    CAUSE_STATIC_TLS_EXHAUSTED,
    CAUSE_SUSPEND_SIGNAL_BLOCKED,
    CAUSE_SIGNAL_CONTEXT_LAYOUT,
    CAUSE_LIBRARY_LINK_MISSING,
    CAUSE_LIBRARY_WRONG_ABI,
    CAUSE_LIBRARY_DEPENDENCY_MISSING,
    CAUSE_SYMBOL_NOT_EXPORTED,
    CAUSE_SYMBOL_VERSION_MISSING,
    CAUSE_PROBE_LOST,
    CAUSE_EMULATOR_ARTEFACT,
    CAUSE_CALLEE_SAVED_CLOBBERED,
    CAUSE_CACHE_NOT_FLUSHED,
    CAUSE_CHAR_SIGN,
    CAUSE_WORD_SIZE,
    CAUSE_POINTER_TRUNCATED,
    CAUSE_INTEGER_NOT_WIDENED,
    CAUSE_VARIADIC_CALLED_AS_FIXED,
    CAUSE_RED_ZONE_OVERWRITTEN,
    CAUSE_ATOMICS_UNSUPPORTED,
    CAUSE_ALTERNATE_STACK_TOO_SMALL,
    CAUSE_KEY_DESTRUCTOR_ORDER,
    CAUSE_DIVISION_DOES_NOT_TRAP,
    CAUSE_LIBC_MISMATCH,
    CAUSE_PC_MISALIGNED,
    CAUSE_MISCOMPILED,
    CAUSE_UNDEFINED_BEHAVIOUR,
    CAUSE_REGISTER_ROOTS_HIDDEN,
    CAUSE_ARGUMENT_MISPLACED,
    CAUSE_ADDRESS_MISCOMPUTED,
    CAUSE_RETURN_ADDRESS_OVERWRITTEN,
    CAUSE_RETURN_ADDRESS_SIGNED,
    CAUSE_SYSTEM_CALL_REFUSED,
    CAUSE_SIGNAL_PC_AFTER_INSTRUCTION,
    CAUSE_WRITABLE_CODE_REFUSED,
    CAUSE_LIBRARY_WRONG_COPY,
    CAUSE_OPCODE_NOT_PORTED,
    CAUSE_BELOW_STACK_POINTER,
    CAUSE_UNSAFE_INTERRUPTION,
    CAUSE_CPU_MODEL,
    CAUSE_TARGET_TRAIT,
    CAUSE_COUNT
} CauseId;

const char *cause_name(CauseId id); // "thumb-state", as results and docs have it

// Several rules may hold at once, since one fault leads to another: a cleared Thumb bit ends in an
// illegal instruction, and a wrong TOC in a null pointer. The strongest gives the cause.
typedef enum {
    STRENGTH_SYMPTOM,      // says what happened, and not why
    STRENGTH_COMPARISON,   // knows only on which targets it fails, or what a report says
    STRENGTH_CIRCUMSTANCE, // finds something amiss, which nothing ties to the failure itself
    STRENGTH_DIRECT,       // the failure itself shows it
    STRENGTH_ORIGIN,       // also shows how what a direct rule sees came about
    STRENGTH_EMULATOR,     // shows that the program is not at fault at all
    STRENGTH_COUNT
} Strength;

// Applies every rule, and sets the cause and the suspects afresh. The cause has no id if no rule
// holds: a wrong cause is worse than none. The threads must have their frames. Returns the
// strength of the rule that gave the cause.
Strength cause_find(Evidence *evidence, Explanation *explanation);

// Makes this the explanation's cause, as when an experiment has proven it. It takes the place of a
// suspect with its id. A symptom that was the cause until now is kept as Cause.symptom.
void cause_establish(Explanation *explanation, Cause cause);

// Whether a wild write or a stale pointer of the program's own can look like this cause. `id` may be NULL.
bool cause_may_be_corruption(const char *id);

Suspect cause_doubted(const Cause *cause, const char *settle);

// Does nothing if the explanation names that id already.
void cause_suspect(Arena *arena, Explanation *explanation, Suspect suspect);

#endif
