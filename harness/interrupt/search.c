#include "interrupt/search.h"

#include "base/signals.h"
#include "interrupt/trial.h"
#include "suite/regime.h"

#include <inttypes.h>

static const Choice nowhere = {LAND_ALL, "1-0"};

Trial search_try_on(const Search *search, Lane lane, Choice choice)
{
    Arena *arena = search->arena;
    lane.state.aim.part = choice.part;
    lane.state.aim.keys = choice.keys;
    Trial trial = {choice, .attempt = {FATE_UNTOLD, .reason = "the run was stopped"}};
    if (!signals_interrupted())
        trial.attempt = search->quarry->attempt(search->quarry->context, &lane, search->seconds);
    if (trial.attempt.landings)
        trial.landings = hits_read(arena, trial.attempt.landings);
    return trial;
}

static Trial try_choice(const Search *search, Choice choice)
{
    return search_try_on(search, search->lane, choice);
}

// One that fails before any event has landed has not failed for that.
static bool shows_fault(const Trial *trial)
{
    return trial->attempt.fate == FATE_FAILED && trial->landings.key_count;
}

// Makes it the failing trial if it fails.
static bool fails_too(const Search *search, Choice choice, Trial *failing)
{
    Trial trial = try_choice(search, choice);
    if (shows_fault(&trial))
        *failing = trial;
    return shows_fault(&trial);
}

static Choice between(const Search *search, uint64_t first, uint64_t last)
{
    return (Choice){LAND_ALL, format(search->arena, "%" PRIx64 "-%" PRIx64, first, last)};
}

static Choice only(const Search *search, uint64_t key)
{
    return between(search, key, key);
}

static bool halve(const Search *search, Trial *failing)
{
    const uint64_t *keys = failing->landings.keys;
    size_t count = failing->landings.key_count;
    Choice lower = between(search, keys[0], keys[count / 2 - 1]);
    Choice upper = between(search, keys[count / 2], keys[count - 1]);
    for (int i = 1; i < TRIES; i++)
        if (fails_too(search, lower, failing) || fails_too(search, upper, failing))
            return true;
    return false;
}

// Most faults end the program while the event that met them is still being handled.
static void narrow(const Search *search, Trial *failing)
{
    if (failing->landings.key_count > 1)
        fails_too(search, only(search, failing->landings.last.key), failing);
    while (failing->landings.key_count > 1 && halve(search, failing))
        continue;
}

static bool fails_again(const Search *search, Trial *failing)
{
    bool is_one = failing->landings.key_count == 1;
    for (int i = 0; i < TRIES; i++)
        if (fails_too(search, is_one ? only(search, failing->landings.last.key) : failing->choice,
                      failing))
            return true;
    return false;
}

// Whether two other instructions, taken for no reason but that they ran, fail as well.
static bool fails_anywhere(const Search *search, const Trial *failing, const Landings *undisturbed)
{
    Trial other;
    for (size_t i = 1; i < TRIES; i++) {
        uint64_t key = undisturbed->ran_count ? undisturbed->ran[undisturbed->ran_count * i / TRIES]
                                              : failing->landings.last.key;
        if (key == failing->landings.last.key || !fails_too(search, only(search, key), &other))
            return false;
    }
    return true;
}

static void doubt(const Search *search, const char *why, const Attempt *attempt)
{
    Watch watch = {WATCH_COULD_NOT_TELL,
                   format(search->arena, "under the event '%s', %s: %s", search->event, why,
                          text_or(attempt->reason, "no reason is given"))};
    if (search->found->watch.sight != WATCH_COULD_NOT_TELL)
        search->found->output = attempt->output;
    watch_add(&search->found->watch, watch);
}

// The event's own library and options, and the slower qemu, must not be what breaks it.
static bool passes_undisturbed(const Search *search, Trial *control)
{
    *control = try_choice(search, nowhere);
    if (control->attempt.fate != FATE_PASSED)
        doubt(search, "it fails even where none lands", &control->attempt);
    return control->attempt.fate == FATE_PASSED;
}

// The time for which a thread is held does not count.
static double patience_after(const Trial *control)
{
    return SLACK_SECONDS + TRIES * control->attempt.seconds +
           (double)control->landings.ran_count / SIGNALS_A_SECOND;
}

// A hang should not cost the whole of a generous timeout, nor should a slow run pass for one.
static Trial try_briefly(const Search *search, Choice choice)
{
    Search brief = *search;
    double guess = SLOWDOWN * (1 + TRIES * search->quarry->usual);
    brief.seconds = guess < search->seconds ? guess : search->seconds;
    Trial trial = try_choice(&brief, choice);
    if (!trial.attempt.has_hung)
        return trial;
    Trial control = try_choice(search, nowhere);
    if (control.attempt.fate != FATE_PASSED || patience_after(&control) <= brief.seconds)
        return trial;
    brief.seconds = patience_after(&control);
    return try_choice(&brief, choice);
}

static void look_into(Search search, Trial failing)
{
    Trial control;
    if (!passes_undisturbed(&search, &control))
        return;
    if (!shows_fault(&failing)) {
        doubt(&search, "it failed before any had landed", &failing.attempt);
        return;
    }
    search.seconds = patience_after(&control);
    narrow(&search, &failing);
    bool repeats = fails_again(&search, &failing);
    for (int i = 1; i < TRIES; i++)
        if (!passes_undisturbed(&search, &control))
            return;
    Conclusion conclusion = repeats ? NEEDS_SEVERAL : SEEN_ONCE;
    if (repeats && failing.landings.key_count == 1)
        conclusion =
            fails_anywhere(&search, &failing, &control.landings) ? FAILS_ANYWHERE : NARROWED;
    search_tell(&search, &failing, conclusion);
}

// The second pass runs the instructions of the first again.
static void add_pass(Hits *all, const Hits *pass)
{
    Hits before = *all;
    hits_add(all, pass);
    all->edges = before.edges > pass->edges ? before.edges : pass->edges;
    all->instructions =
        before.instructions > pass->instructions ? before.instructions : pass->instructions;
    if (all->instructions < all->due)
        all->instructions = all->due;
}

// False if that has settled the event.
static bool passes(const Search *search, Choice choice, Landings *landings)
{
    Trial trial = try_briefly(search, choice);
    *landings = trial.landings;
    if (trial.attempt.fate == FATE_FAILED)
        look_into(*search, trial);
    else if (trial.attempt.fate != FATE_PASSED)
        doubt(search, "it could not be tried", &trial.attempt);
    return trial.attempt.fate == FATE_PASSED;
}

// A collection may miss its instruction by chance, so those that were missed get further runs.
static bool passes_in_full(const Search *search, Choice choice, Hits *hits)
{
    Landings landings;
    bool has_passed = passes(search, choice, &landings);
    add_pass(hits, &landings.hits);
    for (int i = 1; i < TRIES && has_passed && landings.missed_count && landings.hits.hit; i++) {
        Strings keys = {.arena = search->arena};
        for (size_t j = 0; j < landings.missed_count && j < MOST_KEY_RANGES; j++)
            strings_add(&keys, only(search, landings.missed[j]).keys);
        has_passed =
            passes(search, (Choice){LAND_ALL, strings_join(search->arena, &keys, "+")}, &landings);
        size_t gained =
            landings.hits.hit < hits->due - hits->hit ? landings.hits.hit : hits->due - hits->hit;
        hits->hit += gained;
        hits->edges_hit += choice.part == LAND_EDGES ? gained : 0;
    }
    return has_passed;
}

static void try_event(const Search *search, const EventChoice *asked, bool is_optional)
{
    Explanation *explanation = &search->found->explanation;
    Hits hits = {.event = search->event};
    Landings again;
    bool has_passed = passes_in_full(
        search, asked->has_key ? only(search, asked->key) : (Choice){.part = LAND_EDGES}, &hits);
    for (int i = 1; i < TRIES && has_passed && asked->has_key; i++)
        has_passed = passes(search, only(search, asked->key), &again);
    if (has_passed && !asked->has_key && hits.instructions)
        has_passed = passes_in_full(search, (Choice){.part = LAND_BODIES}, &hits);
    if (has_passed)
        watch_add(&search->found->watch, hits_judge(search->arena, &hits, is_optional));
    if (hits.instructions)
        *APPEND(search->arena, explanation->hits, explanation->hits_count) = hits;
}

Interruption interrupt_search(Arena *arena, const Quarry *quarry)
{
    Interruption found = {0};
    EventChoice asked;
    event_choice_read(arena, quarry->lane->state.interrupt_at, &asked);
    Regimes events = events_of(arena, &quarry->lane->settings, asked.name);
    for (EACH(const Regime, event, events.items, events.count)) {
        Search search = {arena, quarry, event->name, *quarry->lane, quarry->seconds * SLOWDOWN,
                         &found};
        hits_aim(arena, &search.lane, LAND_ALL);
        search.lane.state.skips_leak_check = true;
        regime_enter(arena, &search.lane.settings, event->name);
        if (found.watch.sight != WATCH_BREACH)
            try_event(&search, &asked, event->is_optional);
    }
    found.watch = hits_conclude(found.watch);
    return found;
}
