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
    [CAUSE_CALLEE_SAVED_CLOBBERED] = "callee-saved-clobbered",
    [CAUSE_CACHE_NOT_FLUSHED] = "cache-not-flushed",
    [CAUSE_BELOW_STACK_POINTER] = "below-stack-pointer",
    [CAUSE_UNSAFE_INTERRUPTION] = "unsafe-interruption",
    [CAUSE_CHAR_SIGN] = "char-sign",
    [CAUSE_WORD_SIZE] = "word-size",
    [CAUSE_POINTER_TRUNCATED] = "pointer-truncated",
    [CAUSE_INTEGER_NOT_WIDENED] = "integer-not-widened",
    [CAUSE_VARIADIC_CALLED_AS_FIXED] = "variadic-called-as-fixed",
    [CAUSE_RED_ZONE_OVERWRITTEN] = "red-zone-overwritten",
    [CAUSE_ATOMICS_UNSUPPORTED] = "atomics-unsupported",
    [CAUSE_ALTERNATE_STACK_TOO_SMALL] = "alternate-stack-too-small",
    [CAUSE_KEY_DESTRUCTOR_ORDER] = "key-destructor-order",
    [CAUSE_DIVISION_DOES_NOT_TRAP] = "division-does-not-trap",
    [CAUSE_LIBC_MISMATCH] = "libc-mismatch",
    [CAUSE_PC_MISALIGNED] = "pc-misaligned",
    [CAUSE_MISCOMPILED] = "miscompiled",
    [CAUSE_UNDEFINED_BEHAVIOUR] = "undefined-behaviour",
    [CAUSE_REGISTER_ROOTS_HIDDEN] = "register-roots-hidden",
    [CAUSE_ARGUMENT_MISPLACED] = "argument-misplaced",
    [CAUSE_ADDRESS_MISCOMPUTED] = "address-miscomputed",
    [CAUSE_RETURN_ADDRESS_OVERWRITTEN] = "return-address-overwritten",
    [CAUSE_RETURN_ADDRESS_SIGNED] = "return-address-signed",
    [CAUSE_SYSTEM_CALL_REFUSED] = "system-call-refused",
    [CAUSE_SIGNAL_PC_AFTER_INSTRUCTION] = "signal-pc-after-instruction",
    [CAUSE_WRITABLE_CODE_REFUSED] = "writable-code-refused",
    [CAUSE_LIBRARY_WRONG_COPY] = "library-wrong-copy",
    [CAUSE_OPCODE_NOT_PORTED] = "opcode-not-ported",
    [CAUSE_CPU_MODEL] = "cpu-model",
    [CAUSE_TARGET_TRAIT] = "target-trait",
};

const char *cause_name(CauseId id)
{
    return names[id];
}

static const struct {
    Rule *holds;
    Strength strength;
} rules[] = {
    {emulator_died, STRENGTH_EMULATOR},
    {emulator_handler_stack, STRENGTH_EMULATOR},
    {emulator_unaligned, STRENGTH_EMULATOR},

    {code_called_as_descriptor, STRENGTH_ORIGIN},
    {descriptor_run_as_code, STRENGTH_ORIGIN},
    {toc_not_restored, STRENGTH_ORIGIN},
    {thumb_state, STRENGTH_ORIGIN},
    {branch_out_of_range, STRENGTH_ORIGIN},
    {address_miscomputed, STRENGTH_ORIGIN},
    {return_went_astray, STRENGTH_ORIGIN},
    {returns_to_itself, STRENGTH_ORIGIN},
    {return_address_signed, STRENGTH_ORIGIN},
    {page_size_assumed, STRENGTH_ORIGIN},
    {page_rounded_up, STRENGTH_ORIGIN},
    {mapping_forbidden, STRENGTH_ORIGIN},
    {pc_misaligned, STRENGTH_ORIGIN},
    {alternate_stack_refused, STRENGTH_ORIGIN},
    {stack_misaligned, STRENGTH_ORIGIN},
    {swapped_instruction, STRENGTH_ORIGIN},
    {tls_unsupported, STRENGTH_ORIGIN},
    {static_tls_exhausted, STRENGTH_ORIGIN},
    {symbol_version_missing, STRENGTH_ORIGIN},
    {probe_lost, STRENGTH_ORIGIN},
    {library_link_missing, STRENGTH_ORIGIN},
    {library_wrong_abi, STRENGTH_ORIGIN},
    {program_wrong_cpu, STRENGTH_ORIGIN},

    {pointer_truncated, STRENGTH_DIRECT},
    {integer_not_widened, STRENGTH_DIRECT},
    {atomics_undefined, STRENGTH_DIRECT},
    {division_did_not_trap, STRENGTH_DIRECT},
    {unaligned_access, STRENGTH_DIRECT},
    {memory_not_executable, STRENGTH_DIRECT},
    {swapped_pointer, STRENGTH_DIRECT},
    {missing_landing_pad, STRENGTH_DIRECT},
    {stale_code_in_sight, STRENGTH_DIRECT},
    {landing_pad_in_sight, STRENGTH_DIRECT},
    {suspend_signal_blocked, STRENGTH_DIRECT},
    {signal_context_layout, STRENGTH_DIRECT},
    {float_abi_at_build, STRENGTH_DIRECT},
    {symbol_not_found, STRENGTH_DIRECT},
    {library_dependency_missing, STRENGTH_DIRECT},

    {pc_after_instruction, STRENGTH_CIRCUMSTANCE},
    {handler_gave_up, STRENGTH_CIRCUMSTANCE},
    {fault_in_destructor, STRENGTH_CIRCUMSTANCE},
    {unexecutable_in_sight, STRENGTH_CIRCUMSTANCE},
    {page_size_in_sight, STRENGTH_CIRCUMSTANCE},
    {library_misspelt, STRENGTH_CIRCUMSTANCE},
    {symbol_withheld, STRENGTH_CIRCUMSTANCE},
    {float_abi_at_run, STRENGTH_CIRCUMSTANCE},
    {argument_misplaced, STRENGTH_CIRCUMSTANCE},
    {variadic_called_as_fixed, STRENGTH_CIRCUMSTANCE},
    {swapped_result, STRENGTH_CIRCUMSTANCE},
    {emulator_signals, STRENGTH_CIRCUMSTANCE},
    {emulator_stale_code, STRENGTH_CIRCUMSTANCE},

    {stated_in_the_report, STRENGTH_COMPARISON},
    {call_refused, STRENGTH_COMPARISON},
    {stack_is_scanned, STRENGTH_COMPARISON},
    {one_trait_differs, STRENGTH_COMPARISON},

    {stack_overflow, STRENGTH_SYMPTOM},
    {null_call, STRENGTH_SYMPTOM},
    {null_access, STRENGTH_SYMPTOM},
    {illegal_instruction, STRENGTH_SYMPTOM},
};

void cause_establish(Explanation *explanation, Cause cause)
{
    const Cause *former = &explanation->cause;
    if (cause.certainty != CERTAINTY_SYMPTOM)
        cause.symptom = former->certainty == CERTAINTY_SYMPTOM ? former->id : former->symptom;
    explanation->cause = cause;
    size_t kept = 0;
    for (size_t i = 0; i < explanation->suspect_count; i++)
        if (!equal(explanation->suspects[i].id, cause.id))
            explanation->suspects[kept++] = explanation->suspects[i];
    explanation->suspect_count = kept;
}

bool cause_may_be_corruption(const char *id)
{
    static const CauseId mimicked[] = {CAUSE_CALLEE_SAVED_CLOBBERED,
                                       CAUSE_TOC_NOT_RESTORED,
                                       CAUSE_RETURN_ADDRESS_OVERWRITTEN,
                                       CAUSE_RETURN_ADDRESS_SIGNED,
                                       CAUSE_RED_ZONE_OVERWRITTEN,
                                       CAUSE_STACK_MISALIGNED,
                                       CAUSE_PC_MISALIGNED,
                                       CAUSE_THUMB_STATE,
                                       CAUSE_POINTER_TRUNCATED,
                                       CAUSE_INTEGER_NOT_WIDENED,
                                       CAUSE_ADDRESS_MISCOMPUTED,
                                       CAUSE_BYTE_ORDER,
                                       CAUSE_MEMORY_NOT_EXECUTABLE,
                                       CAUSE_SYSTEM_CALL_REFUSED,
                                       CAUSE_FLOAT_ABI_MISMATCH,
                                       CAUSE_VARIADIC_CALLED_AS_FIXED,
                                       CAUSE_ARGUMENT_MISPLACED};
    for (size_t i = 0; i < COUNT(mimicked); i++)
        if (equal(id, names[mimicked[i]]))
            return true;
    return false;
}

Suspect cause_doubted(const Cause *cause, const char *settle)
{
    return (Suspect){cause->id, cause->summary, settle, cause->evidence, cause->fix};
}

void cause_suspect(Arena *arena, Explanation *explanation, Suspect suspect)
{
    if (equal(explanation->cause.id, suspect.id))
        return;
    for (EACH(const Suspect, each, explanation->suspects, explanation->suspect_count))
        if (equal(each->id, suspect.id))
            return;
    *APPEND(arena, explanation->suspects, explanation->suspect_count) = suspect;
}

static bool is_symptom(const char *id)
{
    return equal(id, names[CAUSE_NULL_DEREFERENCE]) || equal(id, names[CAUSE_STACK_OVERFLOW]) ||
           equal(id, names[CAUSE_ILLEGAL_INSTRUCTION]);
}

// Rules of one strength that name different causes leave each other in doubt.
static bool apply_rules(Scene *scene, Strength strength, Explanation *explanation)
{
    Cause found[COUNT(rules)];
    size_t count = 0;
    bool agreed = true;
    for (size_t i = 0; i < COUNT(rules); i++) {
        Cause *cause = scene->cause;
        *cause = (Cause){.evidence.arena = scene->arena};
        scene->settle = NULL;
        if (rules[i].strength != strength || !rules[i].holds(scene))
            continue;
        if (scene->settle) {
            cause_suspect(scene->arena, explanation, cause_doubted(cause, scene->settle));
            continue;
        }
        cause->certainty = is_symptom(cause->id) ? CERTAINTY_SYMPTOM : CERTAINTY_LIKELY;
        found[count++] = *cause;
        if (!equal(cause->id, found[0].id))
            agreed = false;
    }
    if (count && (agreed || strength == STRENGTH_SYMPTOM)) {
        cause_establish(explanation, found[0]);
        return true;
    }
    for (size_t i = 0; i < count; i++)
        cause_suspect(
            scene->arena, explanation,
            cause_doubted(&found[i], format(scene->arena, "try its fix: %s", found[i].fix)));
    return false;
}

Strength cause_find(Evidence *evidence, Explanation *explanation)
{
    Cause draft;
    Scene scene = scene_make(evidence, &draft);
    explanation->cause = (Cause){0};
    explanation->suspect_count = 0;
    find_libraries(&scene);
    Strength strongest = STRENGTH_SYMPTOM;
    for (Strength strength = 0; strength < STRENGTH_COUNT; strength++) {
        Explanation weaker = *explanation;
        explanation->suspects = NULL;
        explanation->suspect_count = 0;
        if (apply_rules(&scene, strength, explanation))
            strongest = strength;
        // The suspects of stronger rules come first.
        for (EACH(const Suspect, suspect, weaker.suspects, weaker.suspect_count))
            cause_suspect(scene.arena, explanation, *suspect);
    }
    return strongest;
}
