#include "explain/cause.h"

#include "explain/rules.h"

static const char *const names[CAUSE_COUNT] = {
    [CAUSE_FUNCTION_DESCRIPTOR] = "function-descriptor",
    [CAUSE_TOC_NOT_RESTORED] = "toc-not-restored",
    [CAUSE_THUMB_STATE] = "thumb-state",
    [CAUSE_MEMORY_NOT_EXECUTABLE] = "memory-not-executable",
    [CAUSE_BRANCH_OUT_OF_RANGE] = "branch-out-of-range",
    [CAUSE_MISSING_LANDING_PAD] = "missing-landing-pad",
    [CAUSE_ILLEGAL_INSTRUCTION] = "illegal-instruction",
    [CAUSE_STACK_MISALIGNED] = "stack-misaligned",
    [CAUSE_STACK_OVERFLOW] = "stack-overflow",
    [CAUSE_UNALIGNED_ACCESS] = "unaligned-access",
    [CAUSE_NULL_DEREFERENCE] = "null-dereference",
    [CAUSE_PAGE_SIZE_ASSUMED] = "page-size-assumed",
    [CAUSE_BYTE_ORDER] = "byte-order",
    [CAUSE_FLOAT_ABI_MISMATCH] = "float-abi-mismatch",
    [CAUSE_TLS_UNSUPPORTED] = "tls-unsupported",
    [CAUSE_STATIC_TLS_EXHAUSTED] = "static-tls-exhausted",
    [CAUSE_SUSPEND_SIGNAL_BLOCKED] = "suspend-signal-blocked",
    [CAUSE_SIGNAL_CONTEXT_LAYOUT] = "signal-context-layout",
    [CAUSE_LIBRARY_LINK_MISSING] = "library-link-missing",
    [CAUSE_LIBRARY_WRONG_ABI] = "library-wrong-abi",
    [CAUSE_LIBRARY_DEPENDENCY_MISSING] = "library-dependency-missing",
    [CAUSE_SYMBOL_NOT_EXPORTED] = "symbol-not-exported",
    [CAUSE_SYMBOL_VERSION_MISSING] = "symbol-version-missing",
    [CAUSE_PROBE_LOST] = "probe-lost",
    [CAUSE_EMULATOR_ARTEFACT] = "emulator-artefact",
};

const char *cause_name(CauseId id)
{
    return names[id];
}

// The first that holds wins, so each stands before the rules that would name a mere effect of its
// cause: a cleared Thumb bit ends in an illegal instruction, and a wrong TOC in a null pointer.
static Rule *const rules[] = {
    emulator_died,
    emulator_handler_stack,
    emulator_unaligned,

    code_called_as_descriptor,
    descriptor_run_as_code,
    toc_not_restored,
    thumb_state,
    branch_out_of_range,
    page_size_assumed,
    stack_misaligned,
    stack_overflow,
    unaligned_access,
    null_call,
    null_access,
    memory_not_executable,
    swapped_instruction,
    swapped_pointer,
    missing_landing_pad,
    illegal_instruction,

    suspend_signal_blocked,
    signal_context_layout,
    tls_unsupported,
    float_abi_at_build,
    static_tls_exhausted,
    symbol_version_missing,
    probe_lost,
    symbol_not_found,
    library_link_missing,
    library_wrong_abi,
    library_dependency_missing,
    library_misspelt,
    symbol_withheld,
    float_abi_at_run,
    swapped_result,

    emulator_signals,
    emulator_stale_code,
};

bool cause_find(Evidence *evidence, Cause *cause)
{
    Scene scene = scene_make(evidence, cause);
    find_libraries(&scene);
    for (size_t i = 0; i < COUNT(rules); i++) {
        *cause = (Cause){.evidence.arena = evidence->arena};
        if (rules[i](&scene))
            return true;
    }
    return false;
}
