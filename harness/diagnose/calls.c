// The program's calls to libc, as platform/experiments/witness.c sees them, here and where it passes.
#include "base/ini.h"
#include "base/path.h"
#include "base/shell.h"
#include "diagnose/investigation.h"
#include "evidence/record.h"

#include <string.h>

// What follows NAME: in one of the words; NULL if the function is not among them.
static const char *letters_for(Arena *arena, const Strings *listed, const char *name)
{
    const char *start = format(arena, "%s:", call_plain_name(arena, name));
    for (EACH(const char *, word, listed->items, listed->count))
        if (starts_with(*word, start))
            return *word + strlen(start);
    return NULL;
}

// The words that link the witness in, to watch those of the listed functions that `imports` has.
static const char *witness_words(const Investigation *state, const Strings *imports)
{
    Arena *arena = state->arena;
    const char *folder =
        path_join(arena, lane_get(arena, state->lane, KEY_INSTALLED), "platform/experiments");
    Text calls = {.arena = arena}, wraps = {.arena = arena};
    Ini list = {0};
    ini_read(arena, path_join(arena, folder, "calls.ini"), &list, &(Error){0});
    for (EACH(const IniEntry, entry, list.entries, list.count)) {
        Strings listed = split_words(arena, entry->key ? entry->value : NULL);
        for (EACH(const char *, name, imports->items, imports->count)) {
            const char *takes = letters_for(arena, &listed, *name);
            if (!takes)
                continue;
            text_format(&calls, "CALL(%s,%s,\"%s\")", *name, entry->argument, takes);
            text_format(&wraps, ",--wrap=%s", *name);
        }
    }
    Strings always = split_words(arena, "dlopen dlsym dlvsym pthread_key_create");
    if (!calls.size && !imports_any(state, &always))
        return NULL;
    return shell_join(
        arena, WORDS("-w", format(arena, "-DWATCHED_CALLS=%s", text_string(&calls)), "-xc",
                     path_join(arena, folder, "witness.c"),
                     "-Wl,--wrap=dlopen,--wrap=dlsym,--wrap=dlvsym,--wrap=dlerror",
                     format(arena, "-Wl,--wrap=pthread_key_create,--wrap=pthread_getspecific%s",
                            text_string(&wraps))));
}

static Trial try_with_witness(Investigation *state, const Lane *plain, const char *words)
{
    Lane lane = *plain;
    lane.settings = settings_copy(state->arena, &lane.settings);
    settings_add(state->arena, &lane.settings, KEY_LIBS, words);
    return try_plan(state, (TrialPlan){.lane = &lane});
}

// A function may go by another name there, as mmap does for mmap64.
static void witness_a_pass(Investigation *state, Strings imports)
{
    Arena *arena = state->arena;
    Evidence *evidence = state->evidence;
    for (size_t i = 0, count = imports.count; i < count; i++)
        strings_add_once(&imports, call_plain_name(arena, imports.items[i]));
    for (EACH(const PeerLane, other, state->peers.items, state->peers.count)) {
        if (!other->has_passed || !has_runs(state))
            continue;
        Trial trial = try_with_witness(state, &other->lane, witness_words(state, &imports));
        Evidence there =
            evidence_make(arena, evidence->settings, evidence->features, evidence->route);
        for (EACH(const char *, line, trial.notes.witnessed.items, trial.notes.witnessed.count))
            witness_read(&there, *line);
        for (EACH(Peer, peer, evidence->peers, evidence->peer_count))
            if (equal(peer->target, other->name) && trial.effect == EFFECT_PASSED)
                peer->library_calls = there.library_calls;
        return;
    }
}

void compare_calls(Investigation *state)
{
    Evidence *evidence = state->evidence;
    Strings imports = evidence_imports(evidence);
    if (!is_compiled_c(state) || state->strength > STRENGTH_CIRCUMSTANCE)
        return;
    if (strings_have(&state->lane->features, "no-ld-wrap"))
        return;
    const char *words = witness_words(state, &imports);
    if (!words || !has_runs(state))
        return;
    Trial trial = try_with_witness(state, state->lane, words);
    write_down(state, "with its calls to libc watched", trial.effect, trial.detail);
    for (size_t i = 0; i < trial.notes.witnessed.count && trial.reached_step; i++)
        witness_read(evidence, trial.notes.witnessed.items[i]);
    if (calls_have_failure(&evidence->library_calls))
        witness_a_pass(state, imports);
    apply_rules(state);
}
