#include "sweep/events.h"

#include "interrupt/hits.h"
#include "suite/regime.h"
#include "sweep/regimes.h"

#include <stdlib.h>
#include <string.h>

enum { BATCHES_AN_EVENT = 2 };

typedef struct {
    const char *name; // SWEEP-KIND/LABEL
    size_t place, size;
} Candidate;

static Regimes chosen_events(const Batches *batches)
{
    const Lane *lane = batches->setting.lane;
    EventChoice asked;
    event_choice_read(batches->arena, lane->state.interrupt_at, &asked);
    return events_of(batches->arena, &lane->settings, asked.name);
}

static int compare_kinds(const Candidate *a, const Candidate *b)
{
    return strncmp(a->name, b->name, strcspn(a->name, "/") + 1);
}

static int compare_candidates(const void *first, const void *second)
{
    const Candidate *a = first, *b = second;
    if (compare_kinds(a, b))
        return compare_kinds(a, b);
    return a->size == b->size ? strcmp(a->name, b->name)
                              : (a->size < b->size) - (a->size > b->size);
}

// Of each kind it takes some from the largest to the smallest, and all that try frames, since
// prologues and epilogues differ with those. A cell of the matrix takes only the smallest.
static bool *choose(const Sweep *sweep, const Lot *lot, const Regime *event)
{
    const Batches *batches = &sweep->batches;
    Candidate *all = NULL;
    size_t count = 0, kinds = 0;
    bool *is_chosen = arena_alloc(batches->arena, lot->checks.count + 1);
    for (size_t i = 0; i < lot->checks.count; i++)
        if (!event->kinds.count || regime_has_kind_of(batches, event, lot->names.items[i]))
            *APPEND(batches->arena, all, count) =
                (Candidate){lot->names.items[i], i, strcspn(lot->checks.items[i].text, "|")};
    if (!count)
        return is_chosen;
    qsort(all, count, sizeof *all, compare_candidates);
    for (size_t i = 0; i < count; i++)
        kinds += !i || compare_kinds(&all[i - 1], &all[i]);
    size_t share = event->programs > kinds ? event->programs / kinds : 1;
    const char *frames = batches->setting.generator->frames;
    for (size_t i = 0; i < count && frames && !sweep->is_for_matrix; i++)
        is_chosen[all[i].place] = starts_with(strchr(all[i].name, '/') + 1, frames);
    for (size_t start = 0, end = 0; start < count; start = end) {
        while (end < count && !compare_kinds(&all[start], &all[end]))
            end++;
        if (sweep->is_for_matrix)
            is_chosen[all[end - 1].place] = true;
        for (size_t i = 0; i < share && !sweep->is_for_matrix; i++)
            is_chosen[all[start + i * (end - start) / share].place] = true;
    }
    return is_chosen;
}

static void add_check(Arena *arena, Lot *lot, Check check, const char *name)
{
    *APPEND(arena, lot->checks.items, lot->checks.count) = check;
    strings_add(&lot->names,
                check.regime ? format(arena, "%s%c%s", name, REGIME_MARK, check.regime) : name);
}

// They are dealt out to several batches, since each is slow.
static void add_under_event(const Sweep *sweep, const Lot *lot, const bool *is_chosen,
                            const char *event, Lot *taken)
{
    size_t batches = sweep->is_for_matrix ? 1 : BATCHES_AN_EVENT;
    for (size_t batch = 0; batch < batches; batch++)
        for (size_t i = 0, dealt = 0; i < lot->checks.count; i++) {
            Check check = lot->checks.items[i];
            check.regime = event;
            check.family = (int)batch;
            if (is_chosen[i] && dealt++ % batches == batch)
                add_check(sweep->batches.arena, taken, check, lot->names.items[i]);
        }
}

void lot_take_for_events(const Sweep *sweep, Lot *lot)
{
    Arena *arena = sweep->batches.arena;
    Regimes events = chosen_events(&sweep->batches);
    if (sweep->is_for_matrix && events.count)
        events.count = 1;
    Lot taken = {.names.arena = arena, .empty = lot->empty};
    bool *is_taken = arena_alloc(arena, lot->checks.count + 1);
    for (EACH(const Regime, event, events.items, events.count)) {
        // No generated program would be ready for it.
        if (event->is_optional)
            continue;
        const bool *is_chosen = choose(sweep, lot, event);
        add_under_event(sweep, lot, is_chosen, event->name, &taken);
        for (size_t i = 0; i < lot->checks.count; i++)
            is_taken[i] |= is_chosen[i];
    }
    for (size_t i = 0; i < lot->checks.count; i++) {
        Check check = lot->checks.items[i];
        check.family = sweep->keeps_others ? check.family : 0;
        if (is_taken[i] || sweep->keeps_others)
            add_check(arena, &taken, check, lot->names.items[i]);
    }
    *lot = taken;
}

bool check_is_interrupted(const Batches *batches, Check check)
{
    return regime_is_event(&batches->setting.lane->settings, check.regime);
}

bool sweep_is_interrupted(const Sweep *sweep)
{
    return sweep->batches.setting.lane->state.aim.part == LAND_SAMPLE;
}

Watch sweep_interruption(const Sweep *sweep)
{
    const Batches *batches = &sweep->batches;
    const Lane *lane = batches->setting.lane;
    Watch watch = {WATCH_NOT_ASKED};
    if (lane->not_interrupted)
        return (Watch){WATCH_COULD_NOT_TELL, lane->not_interrupted};
    if (!sweep_is_interrupted(sweep))
        return watch;
    for (EACH(const Hits, hits, batches->hits, batches->hits_count))
        watch_add(&watch, hits_judge(batches->arena, hits, false));
    return hits_conclude(watch);
}
