// The target's own traits, as the TRAIT cases find them, where signs.ini says that one fits the evidence.
#include "base/ini.h"
#include "base/path.h"
#include "diagnose/investigation.h"
#include "evidence/debug_info.h"
#include "suite/catalogue.h"
#include "suite/expression.h"

enum { MOST_OFFERED = 3 };

// What signs.ini's expressions can ask.
static Strings signs_of(const Investigation *state)
{
    Arena *arena = state->arena;
    const Evidence *evidence = state->evidence;
    Strings signs = program_constructs(evidence), imports = evidence_imports(evidence);
    strings_add(&signs,
                format(arena, "manner=%s", manner_name(state->failed->verdict->failure.manner)));
    if (evidence->signal)
        strings_add(&signs, format(arena, "signal=%s", evidence->signal));
    if (evidence->generates_code)
        strings_add(&signs, "generates-code");
    if (evidence->stack_scan)
        strings_add(&signs, "scans-stack");
    for (EACH(const char *, name, imports.items, imports.count))
        strings_add(&signs, format(arena, "import=%s", call_plain_name(arena, *name)));
    return signs;
}

static Verdict run_trait_case(Investigation *state, const Case *subject, const Lane *plain)
{
    Lane lane = *plain;
    Cell cell = {subject, .lane = &lane};
    CellOptions options = {trials_folder(state->arena, state->failed), .timeout = DEFAULT_TIMEOUT};
    Verdict verdict;
    lane.known.count = 0;
    if (cell_decided(state->arena, &cell, &verdict) || !has_runs(state))
        return verdict;
    state->runs_left--;
    return cell_run(state->arena, &cell, &options).judgement.verdict;
}

// True if this target has the trait, and the one where the case passes does not.
static bool offer(Investigation *state, const Ini *signs, size_t heading, const PeerLane *passing)
{
    Arena *arena = state->arena;
    Suite suite = *state->laboratory->suite;
    suite.arena = arena;
    const char *name = signs->entries[heading].argument,
               *id = ini_value_under(signs, heading, "cause");
    const Case *subject =
        catalogue_one(&suite, path_join(arena, path_folder(arena, signs->path), name), &(Error){0});
    Verdict here = subject ? run_trait_case(state, subject, state->lane) : (Verdict){0};
    if (here.excuse != EXCUSE_TRAIT ||
        run_trait_case(state, subject, &passing->lane).status != STATUS_PASS)
        return false;
    Suspect suspect = {id ? id : cause_name(CAUSE_TARGET_TRAIT),
                       format(arena, "on this target, %s", here.because),
                       format(arena, "look for code that assumes otherwise, as %s does", name),
                       .evidence.arena = arena, .fix = here.remedy};
    strings_add(&suspect.evidence,
                format(arena, "%s shows that here, and not on %s, where the case passes", name,
                       passing->name));
    cause_suspect(arena, &state->after, suspect);
    return true;
}

void offer_traits(Investigation *state)
{
    Arena *arena = state->arena;
    const Strings *roots = &state->laboratory->suite->roots;
    const PeerLane *passing = NULL;
    for (EACH(const PeerLane, other, state->peers.items, state->peers.count))
        if (other->has_passed && !passing)
            passing = other;
    if (!passing || !is_compiled_c(state))
        return;
    Strings signs = signs_of(state);
    size_t offered = 0;
    for (EACH(const char *, root, roots->items, roots->count)) {
        Ini file = {0};
        Error error;
        if (!ini_read(arena, path_join(arena, *root, "cases/signs.ini"), &file, &error) &&
            error.kind != ERROR_MISSING_FILE)
            strings_add(&state->explanation->evidence.remarks, copy(arena, error.text));
        for (size_t i = 0; i < file.count && offered < MOST_OFFERED; i++) {
            const char *when = file.entries[i].key ? NULL : ini_value_under(&file, i, "when");
            if (when && !expression_check(when, NULL, &error))
                strings_add(
                    &state->explanation->evidence.remarks,
                    format(arena, "%s:%d: %s", file.path, file.entries[i].line, error.text));
            else if (when && expression_holds(when, &signs))
                offered += offer(state, &file, i, passing);
        }
    }
}
