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
    CAUSE_COUNT
} CauseId;

const char *cause_name(CauseId id); // "thumb-state", as results and docs have it

// False if no rule holds: a wrong cause is worse than none. The threads must have their frames.
bool cause_find(Evidence *evidence, Cause *cause);

#endif
