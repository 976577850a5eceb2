// What the rules share. A rule returns true, through blame(), if the evidence shows its cause. If the
// evidence only fits the cause, it calls doubt() first. Any part of the evidence may be missing.
// cause.c gives each rule its strength.
#ifndef EXPLAIN_RULES_H
#define EXPLAIN_RULES_H

#include "evidence/effects.h"
#include "explain/cause.h"

#include <inttypes.h>

#define HEX "0x%" PRIx64

enum { NULL_PAGE = 4096 };

// A file with a library's name that the program tried to open.
typedef struct {
    const char *name;
    Strings folders;           // where it was looked for
    const char *path, *local;  // the one that opened and suits the target; or NULL
    const char *misfit, *flaw; // one that opened and does not, and what it is instead; or NULL
} Library;

// The evidence, and what several rules ask of it.
typedef struct {
    Evidence *evidence;
    Arena *arena;
    const Cpu *cpu;
    Cause *cause;

    bool faulted;    // the CPU stopped it, as opposed to an abort, a kill, a hang or an exit
    bool bad_access; // with SIGSEGV or SIGBUS
    bool astray;     // the PC is not in code
    bool has_pc, has_sp;
    uint64_t pc, sp;
    const char *last_words; // the end of the output, if that is a complaint and no mere warning
    const char *program;    // its file on this machine, or NULL
    Library *libraries;     // the latest first; see find_libraries()
    size_t library_count;

    // Private.
    const char *settle; // set by doubt()
    const char *instruction;
    Code call;
    bool sought_call;
} Scene;

// rules.c
Scene scene_make(Evidence *evidence, Cause *cause);
void observe(Scene *scene, const char *pattern, ...) PRINTF_LIKE(2, 3); // a sentence of evidence
void observe_caller(Scene *scene);
bool blame(Scene *scene, CauseId id, const char *summary, const char *fix, ...) PRINTF_LIKE(4, 5);
// Makes what the rule goes on to blame a mere suspect. `settle` is the step that would decide it.
void doubt(Scene *scene, const char *settle);
// The same, unless the case passes on another target.
void doubt_unless_port(Scene *scene, const char *settle);
void forget_observations(Scene *scene); // and any doubt
bool is_doubted(const Scene *scene);
bool signal_is(const Scene *scene, const char *name);
bool is_readable(const Scene *scene, uint64_t address);
bool is_executable(const Scene *scene, uint64_t address);
bool is_generated_code(const Scene *scene, uint64_t address); // executable, and from no program
const char *fault_place(Scene *scene);                        // "main+0x4c"

// The first line that has a match for an extended regular expression, or NULL. capture() gives the
// match's first group instead. `text` may be NULL, and an empty pattern matches nothing.
const char *line_matching(Scene *scene, const char *text, const char *pattern);
const char *capture(Scene *scene, const char *text, const char *pattern);

// Whether it ended without a fault, and either said nothing or complained in such words.
bool gave_up_with(Scene *scene, const char *pattern);

// rules_instructions.c; these run the disassembler, so try cheaper tests first.
const char *fault_instruction(Scene *scene); // "" if it is unknown or is no instruction
Code last_call(Scene *scene);                // as call_site(), for the return address at the fault
const char *instruction_for(Scene *scene, uint32_t word); // NULL if it is none
bool is_first_instruction(const Scene *scene, uint32_t word, uint32_t unknown_bits);
// The address that the faulting instruction names as a register and a constant.
bool operand_address(Scene *scene, const char **base, uint64_t *address);
bool data_address(Scene *scene, uint64_t *address); // of the load or store that faulted
// The generated code that may have run last, as the registers and the stack suggest; and with
// `assembly`, the program's own code that no compiler made.
typedef struct {
    Flow *items;
    size_t count;
} Flows;
Flows recent_code(Scene *scene, bool assembly);

// rules_pointers.c
// Whether a register or the top of the stack points there, or up to `slack` bytes before it.
bool is_still_held(const Scene *scene, uint64_t address, uint64_t slack);

// rules_addresses.c
bool address_was_built(Scene *scene); // the bad one, by generated code, from constants or the PC
void remark_on_address(Scene *scene,
                       Strings *remarks); // says which instructions made a wild address

// rules_loader.c
void find_libraries(Scene *scene);
const char *library_flaw(Scene *scene, const char *local); // "built for ..."; NULL if it suits
bool file_needs(const char *local, const char *name);
// The argument or variable that asks for the library, as "--profile=log" does; or NULL.
const char *library_request(Scene *scene, const char *name);
// Whether the failure may be put down to this library. If so, it observes why, and doubts it where
// nothing ties the two. A `broken` library is there and did not load, which is seldom by design.
bool library_matters(Scene *scene, const char *name, bool broken);
bool is_null_fault(Scene *scene); // a call to 0, or an access near it
// The last error of the dynamic linker's that the program met and did not print; or NULL.
const char *unprinted_error(const Scene *scene);
// The line with a match for `pattern` in the program's last words; or else in that error, if the
// failure may be put down to it. Observes what it finds. NULL if there is none.
const char *loader_complaint(Scene *scene, const char *pattern);

// rules_calls.c
uint64_t call_argument(const FailedCall *call, size_t index); // 0 if it has no such number
// Whether it faulted on what the call did not give it, or else gave up with such `words`.
bool failure_follows_mapping(Scene *scene, const FailedCall *call, const char *words);

// rules_traits.c
// Whether the trait is the same wherever the case failed, and another wherever it passed.
bool trait_fits(const Scene *scene, Trait trait);

typedef bool Rule(Scene *scene);

Rule code_called_as_descriptor, descriptor_run_as_code, toc_not_restored; // rules_descriptors.c
Rule thumb_state;                                                         // rules_thumb.c
// rules_branches.c
Rule memory_not_executable, branch_out_of_range, missing_landing_pad, illegal_instruction;
Rule stale_code_in_sight, landing_pad_in_sight;
// rules_memory.c
Rule stack_misaligned, stack_overflow, unaligned_access, null_call, null_access;
// rules_data.c
Rule swapped_instruction, swapped_pointer, swapped_result, float_abi_at_build, float_abi_at_run;
Rule argument_misplaced, variadic_called_as_fixed; // rules_arguments.c
// rules_threads.c
Rule tls_unsupported, static_tls_exhausted, suspend_signal_blocked, signal_context_layout;
// rules_libraries.c
Rule library_link_missing, library_wrong_abi, library_dependency_missing, library_misspelt;
// rules_symbols.c
Rule symbol_version_missing, probe_lost, symbol_not_found, symbol_withheld;
// rules_pointers.c
Rule pointer_truncated, integer_not_widened, pc_misaligned;
Rule address_miscomputed;                                          // rules_addresses.c
Rule return_went_astray, returns_to_itself, return_address_signed; // rules_returns.c
// rules_handlers.c
Rule pc_after_instruction;
Rule alternate_stack_refused, handler_gave_up, division_did_not_trap, fault_in_destructor;
Rule page_size_assumed, page_rounded_up, page_size_in_sight; // rules_pages.c
Rule atomics_undefined;                                      // rules_symbols.c
Rule program_wrong_cpu, unexecutable_in_sight;               // rules_program.c
Rule stated_in_the_report;                                   // rules.c
Rule mapping_forbidden, call_refused;                        // rules_calls.c
Rule one_trait_differs, stack_is_scanned;                    // rules_traits.c
// rules_emulator.c
Rule emulator_died, emulator_handler_stack, emulator_unaligned, emulator_signals,
    emulator_stale_code;

#endif
