// The types through which the program calls its functions.
#include "diagnose/investigation.h"
#include "evidence/signatures.h"

// GCC does not record a type that only a cast names, and clang does. It lists calls only at -O1,
// and with no passes they are those of the source. The linker then drops each function that nothing
// uses, so one that is left, and that no call names, has its address taken.
static const Remedy with_casts = {
    .variant = "clang",
    .cflags = "-w -O1 -Xclang -disable-llvm-passes -gdwarf-5 -ffunction-sections",
    .libs = "-Wl,--gc-sections",
    .options = "",
    .environment = "",
    .emulator = ""};

static void add_casts(Investigation *state, CallTypes *types)
{
    Lane lane;
    if (!peers_changed(state->arena, state->laboratory, state->lane, &with_casts, &lane) ||
        !has_runs(state))
        return;
    Trial trial = try_plan(state, (TrialPlan){.lane = &lane});
    CallTypes rebuilt =
        call_types_read(state->evidence, trial.notes.build_failed ? NULL : trial.workspace.temp);
    if (!rebuilt.has_casts)
        return;
    types->defined = rebuilt.defined;
    types->pointers = rebuilt.pointers;
    types->has_casts = true;
}

void compare_types(Investigation *state)
{
    Evidence *evidence = state->evidence;
    if (evidence->call_types || !is_compiled_c(state) || !evidence_passes_elsewhere(evidence) ||
        state->strength > STRENGTH_CIRCUMSTANCE)
        return;
    CallTypes *types = arena_alloc(state->arena, sizeof *types);
    *types = call_types_read(evidence, evidence_program(evidence));
    if (types->may_call_pointers && !types->has_casts)
        add_casts(state, types);
    evidence->call_types = types;
    apply_rules(state);
}
