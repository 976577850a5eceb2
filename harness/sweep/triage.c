#include "sweep/triage.h"

#include "sweep/events.h"
#include "sweep/shrink.h"

#include <stdint.h>
#include <string.h>

// The work is in the units of check_weight(), and is for a lane whose timeout-scale is 1.
enum { MOST_WORK = 30000, LARGE_A_WAVE = 6, SMALL_WEIGHT = 1, MOST_HANGS = 4 };

typedef struct {
    Sweep *sweep;
    Batches *batches;
    FailedChecks *failures;
    size_t most_hangs, most_work;
    Announce *announce;
    Error *error;
} Triage;

static bool is_hang(const Triage *triage, const FailedCheck *failure)
{
    return batches_answer(triage->batches, failure->shrunk)->kind == CHECK_HUNG;
}

static bool is_waiting(const Triage *triage, size_t index)
{
    const FailedCheck *failure = &triage->failures->items[index];
    return failure->leader == index && !failure->has_been_shrunk && !failure->is_in_wave;
}

static bool run_wave(const Triage *triage)
{
    return shrink_wave(triage->batches, triage->failures, triage->most_hangs, triage->announce,
                       triage->error);
}

// Takes either the hangs, or the small ones among the others.
static bool shrink_all_of(const Triage *triage, bool hangs)
{
    for (size_t i = 0; i < triage->failures->count; i++) {
        FailedCheck *failure = &triage->failures->items[i];
        bool is_small = check_weight(failure->shrunk) <= SMALL_WEIGHT;
        failure->is_in_wave =
            is_waiting(triage, i) && is_hang(triage, failure) == hangs && (hangs || is_small);
    }
    return run_wave(triage);
}

// One that failed under a regime mostly fails without it too, which the sweep has shown already.
static void leave_regimes(const Triage *triage)
{
    for (EACH(FailedCheck, failure, triage->failures->items, triage->failures->count)) {
        Check plain = {failure->shrunk.text, .kind = failure->shrunk.kind};
        if (failure->shrunk.regime && fails_alike(batches_answer(triage->batches, plain),
                                                  batches_answer(triage->batches, failure->shrunk)))
            shrink_to(triage->batches, failure, plain);
        // Its reproducer is narrowed to one instruction instead, and stands for those that end alike.
        if (check_is_interrupted(triage->batches, failure->shrunk)) {
            const Answer *answer = batches_answer(triage->batches, failure->shrunk);
            failure->has_been_shrunk = true;
            failure->fault =
                format(triage->batches->arena, "%s under %s: %s",
                       answer->kind == CHECK_WRONG ? "wrong" : "ended", failure->shrunk.regime,
                       text_or(answer->assertion, text_or(answer->signal, "no signal")));
        }
    }
    failures_group(triage->batches, triage->failures);
}

// Without what the findings need, a check either passes, or shows what else is wrong with it.
static bool steer_the_waiting(const Triage *triage, Arena *arena)
{
    Batches *batches = triage->batches;
    const Generator *generator = batches->setting.generator;
    FailedChecks *failures = triage->failures;
    size_t *leaders;
    Checks faults = failures_faults(arena, failures, &leaders), wanted = {0};
    Steered *all = arena_alloc(arena, failures->count * sizeof *all);
    for (size_t i = 0; i < failures->count && generator->steer; i++) {
        const FailedCheck *failure = &failures->items[i];
        if (is_waiting(triage, i) && !failure->shrunk.regime && !is_hang(triage, failure))
            all[i] = generator->steer(generator, arena, failure->shrunk, faults, 0);
        all[i].check.family = 0;
        if (all[i].check.text)
            *APPEND(arena, wanted.items, wanted.count) = all[i].check;
    }
    if (!batches_run(batches, &wanted, (wanted.count + 1) / 2, triage->error))
        return false;
    for (size_t i = 0; i < failures->count; i++) {
        FailedCheck *failure = &failures->items[i];
        const Answer *answer = all[i].check.text ? batches_answer(batches, all[i].check) : NULL;
        if (answer && answer->kind == CHECK_HOLDS) {
            // A crash is no instance of a wrong value, whatever cures both.
            if (batches_answer(batches, failure->shrunk)->kind !=
                batches_answer(batches, faults.items[all[i].fault])->kind)
                continue;
            failure->leader = leaders[all[i].fault];
            failure->cured_without = copy(batches->arena, all[i].without);
        } else if (answer && answer_is_failure(*answer) && answer->kind != CHECK_HUNG) {
            shrink_to(batches, failure, all[i].check);
        }
    }
    failures_group(batches, failures);
    return true;
}

// What the baseline lacks comes first. Then a crash waits, since each of its candidates costs a process.
static size_t rank_of(const Triage *triage, size_t index)
{
    enum { OLD = 1 << 20, CRASH = 3 };
    const FailedChecks *failures = triage->failures;
    const FailedCheck *failure = &failures->items[index];
    bool has_news = false;
    for (EACH(const FailedCheck, each, failures->items, failures->count))
        has_news |= each->leader == index && each->is_news;
    bool is_crash = batches_answer(triage->batches, failure->shrunk)->kind == CHECK_CRASHED;
    return (has_news ? 0 : OLD) + strcspn(failure->shrunk.text, "|") * (is_crash ? CRASH : 1);
}

// Returns how many it chose.
static size_t choose_large(const Triage *triage, Arena *arena)
{
    FailedChecks *failures = triage->failures;
    size_t *ranks = arena_alloc(arena, failures->count * sizeof *ranks), chosen = 0;
    for (size_t i = 0; i < failures->count; i++)
        if (is_waiting(triage, i) && !is_hang(triage, &failures->items[i]))
            ranks[i] = rank_of(triage, i);
    for (; chosen < LARGE_A_WAVE; chosen++) {
        size_t best = SIZE_MAX;
        for (size_t i = 0; i < failures->count; i++)
            if (ranks[i] && (best == SIZE_MAX || ranks[i] < ranks[best]))
                best = i;
        if (best == SIZE_MAX)
            break;
        failures->items[best].is_in_wave = true;
        ranks[best] = 0;
    }
    return chosen;
}

// A check shrinks towards one of its faults, and may have others.
static bool steer_the_shrunk(const Triage *triage, Arena *arena)
{
    const Generator *generator = triage->batches->setting.generator;
    FailedChecks *failures = triage->failures;
    Lot lot = {.names.arena = arena};
    for (size_t i = 0; i < failures->count && generator->steer; i++) {
        FailedCheck *failure = &failures->items[i];
        const char *name = triage->sweep->parts[failure->part].name;
        if (!failure->has_been_shrunk || failure->has_been_steered || failure->found.regime ||
            equal(failure->shrunk.text, failure->found.text) || strstr(name, STEERED_MARK))
            continue;
        failure->has_been_steered = true;
        Check steered =
            generator->steer(generator, arena, failure->found, (Checks){&failure->shrunk, 1}, 1)
                .check;
        if (!steered.text)
            continue;
        steered.family = 0;
        *APPEND(arena, lot.checks.items, lot.checks.count) = steered;
        strings_add(&lot.names, steered_name(arena, name, steered));
    }
    bool good = !lot.checks.count || sweep_run_lot(triage->sweep, &lot, triage->error);
    failures_group(triage->batches, failures);
    return good;
}

static bool shrink_large(const Triage *triage)
{
    bool good = true, is_done = false;
    for (size_t wave = 0; good && !is_done && !triage->batches->is_stuck; wave++) {
        Arena scratch = {0};
        good = steer_the_waiting(triage, &scratch);
        bool may_go_on = !wave || triage->batches->work < triage->most_work;
        is_done = !good || !may_go_on || !choose_large(triage, &scratch);
        if (!is_done)
            good = run_wave(triage) && steer_the_shrunk(triage, &scratch);
        arena_free(&scratch);
    }
    return good;
}

// The hangs come last, so that they do not use up the others' time. Candidates that hang say nothing
// of how much of the runtime works.
bool triage_failures(Sweep *sweep, FailedChecks *failures, Announce *announce, Error *error)
{
    Batches *batches = &sweep->batches;
    double scale = batches->setting.lane->timeout_scale;
    Triage triage = {sweep,
                     batches,
                     failures,
                     batches->hangs + MOST_HANGS,
                     batches->work + (size_t)(MOST_WORK / (scale > 1 ? scale : 1)),
                     announce,
                     error};
    bool was_stuck = batches->is_stuck;
    leave_regimes(&triage);
    bool good =
        shrink_all_of(&triage, false) && shrink_large(&triage) && shrink_all_of(&triage, true);
    batches->is_stuck = was_stuck;
    size_t left = 0;
    for (size_t i = 0; i < failures->count; i++)
        left += is_waiting(&triage, i);
    if (left)
        announce(format(batches->arena,
                        "%zu more are reported as they stand; give --kind for fewer, or --baseline "
                        "for the new ones",
                        left));
    return good;
}
