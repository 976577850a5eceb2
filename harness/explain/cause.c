#include "explain/cause.h"

#include "explain/rules.h"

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
