#include "sweep/shrink.h"

#include "base/clock.h"

#include <stdint.h>

enum {
    SECONDS_OF_SILENCE = 3,
    CHECKS_A_ROUND = 400,
    LEAST_EACH = 4,
    MOST_EACH = 60,
    CRASHES_A_ROUND = 12,
    HANGS_A_ROUND = 2
};

// What shrinking may cost in all. A crash costs a new process.
enum { MOST_ROUNDS = 40, MOST_HANGS = 4 };

static const char *name_fault(const Batches *batches, Check check)
{
    static const char *const manners[] = {[CHECK_WRONG] = "wrong",
                                          [CHECK_CRASHED] = "crash",
                                          [CHECK_HUNG] = "hang",
                                          [CHECK_THREW] = "error",
                                          [CHECK_NOT_BUILT] = "build"};
    const Generator *generator = batches->setting.generator;
    Arena scratch = {0};
    const Answer *answer = batches_answer(batches, check);
    const char *name = format(
        batches->arena, "%s: %s", manners[answer->kind],
        answer->assertion ? answer->assertion : generator->name_fault(generator, &scratch, check));
    arena_free(&scratch);
    return name;
}

void failures_group(const Batches *batches, FailedChecks *failures)
{
    json_t *leaders = json_object();
    for (size_t i = 0; i < failures->count; i++) {
        FailedCheck *failure = &failures->items[i];
        if (failure->leader != i) {
            failure->leader = failures->items[failure->leader].leader;
            continue;
        }
        if (!failure->fault)
            failure->fault = name_fault(batches, failure->shrunk);
        const json_t *first = json_object_get(leaders, failure->fault);
        if (first)
            failure->leader = (size_t)json_integer_value(first);
        else
            json_object_set_new(leaders, failure->fault, json_integer((json_int_t)i));
    }
    json_decref(leaders);
}

static bool fails_alike(const Answer *answer, const Answer *own)
{
    return answer && answer->kind == own->kind && equal(answer->assertion, own->assertion);
}

// Those that are known to fail in the same way. `unknown` gets those still to be run, up to `most`.
static Checks sift(const Batches *batches, Arena *arena, const Answer *own, Checks checks,
                   size_t most, Checks *unknown)
{
    Checks failing = {0};
    for (EACH(const Check, check, checks.items, checks.count)) {
        const Answer *answer = batches_answer(batches, *check);
        if (fails_alike(answer, own))
            *APPEND(arena, failing.items, failing.count) = *check;
        if (!answer && unknown->count < most)
            *APPEND(arena, unknown->items, unknown->count) = *check;
    }
    return failing;
}

// Looks through the simpler checks until some have failed in the same way, which it returns, or until
// `unknown` has `most` that are still to be run.
static Checks find_simpler(const Batches *batches, Arena *arena, Check check, size_t most,
                           Checks *unknown)
{
    const Generator *generator = batches->setting.generator;
    const Answer *own = batches_answer(batches, check);
    for (size_t limit = most;; limit *= 2) {
        Checks simpler = generator->simplify(generator, arena, check, own, limit);
        *unknown = (Checks){0};
        Checks failing = sift(batches, arena, own, simpler, most, unknown);
        if (failing.count || unknown->count == most || simpler.count < limit)
            return failing;
    }
}

static void take_step(const Batches *batches, FailedCheck *failure, Check simpler)
{
    const Generator *generator = batches->setting.generator;
    failure->idle_rounds = 0;
    failure->shrunk = (Check){copy(batches->arena, simpler.text), .kind = simpler.kind};
    failure->fault = NULL;
    if (generator->note_failure)
        generator->note_failure(generator, failure->shrunk);
}

// A round costs a start of the runtime, so the steps that worked in one are next tried together.
static void keep_blends(const Batches *batches, Arena *arena, FailedCheck *failure, Checks steps)
{
    const Generator *generator = batches->setting.generator;
    failure->blends = (Checks){0};
    if (!generator->blend_steps || steps.count < 2)
        return;
    Checks blends = generator->blend_steps(generator, arena, failure->shrunk, steps);
    for (EACH(const Check, each, blends.items, blends.count))
        *APPEND(batches->arena, failure->blends.items, failure->blends.count) =
            (Check){copy(batches->arena, each->text), .kind = each->kind};
}

// Moves on as far as the answers so far allow. Returns the candidates to run next.
static Checks advance(const Batches *batches, Arena *arena, FailedCheck *failure, size_t most)
{
    // Each candidate that crashes costs a new process, so more are tried only while none does.
    const Answer *own = batches_answer(batches, failure->shrunk);
    AnswerKind kind = own->kind;
    Checks unknown = {0}, blended = sift(batches, arena, own, failure->blends, 0, &unknown);
    if (blended.count)
        take_step(batches, failure, *blended.items);
    failure->blends = (Checks){0};
    for (;;) {
        size_t few = kind == CHECK_HUNG ? HANGS_A_ROUND : most;
        if (kind == CHECK_CRASHED)
            few = CRASHES_A_ROUND + CRASHES_A_ROUND * 4 * failure->idle_rounds;
        Checks steps =
            find_simpler(batches, arena, failure->shrunk, few < most ? few : most, &unknown);
        if (!steps.count)
            break;
        keep_blends(batches, arena, failure, steps);
        take_step(batches, failure, *steps.items);
    }
    failure->idle_rounds++;
    sift(batches, arena, own, failure->blends, SIZE_MAX, &unknown);
    // The boldest blend is the likeliest next step, so the steps from there are tried at once.
    const Generator *generator = batches->setting.generator;
    if (failure->blends.count && kind == CHECK_WRONG)
        sift(batches, arena, own,
             generator->simplify(generator, arena, *failure->blends.items,
                                 batches_answer(batches, failure->shrunk), most),
             SIZE_MAX, &unknown);
    return unknown;
}

// Returns how many failures can still shrink. `done` is beside them.
static size_t choose_round(const Batches *batches, Arena *arena, FailedChecks *failures, bool *done,
                           Checks *wanted)
{
    Checks *candidates = arena_alloc(arena, failures->count * sizeof *candidates);
    size_t active = 0;
    for (size_t i = 0; i < failures->count; i++)
        active += !done[i] && failures->items[i].leader == i;
    size_t each = active ? CHECKS_A_ROUND / active + LEAST_EACH : 0;
    each = each < MOST_EACH ? each : MOST_EACH;
    for (size_t i = 0; i < failures->count; i++)
        if (!done[i] && failures->items[i].leader == i)
            candidates[i] = advance(batches, arena, &failures->items[i], each);
    failures_group(batches, failures);
    active = 0;
    for (size_t i = 0; i < failures->count; i++) {
        done[i] = !candidates[i].count || failures->items[i].leader != i;
        active += !done[i];
        for (size_t j = 0; j < candidates[i].count && !done[i]; j++) {
            candidates[i].items[j].salt = wanted->count;
            *APPEND(arena, wanted->items, wanted->count) = candidates[i].items[j];
        }
    }
    return active;
}

// Takes either the hangs, or all the others.
static bool shrink_some(Batches *batches, FailedChecks *failures, bool hangs, size_t most_hangs,
                        Announce *announce, Error *error)
{
    size_t most = batches->setting.generator->batch_size;
    bool *done = arena_alloc(batches->arena, failures->count * sizeof *done);
    for (size_t i = 0; i < failures->count; i++)
        done[i] = (batches_answer(batches, failures->items[i].shrunk)->kind == CHECK_HUNG) != hangs;
    bool good = true;
    double told = 0;
    for (size_t active = failures->count, round = 1; active && good; round++) {
        Arena scratch = {0};
        Checks wanted = {0};
        active = choose_round(batches, &scratch, failures, done, &wanted);
        if (active && (round > MOST_ROUNDS || batches->hangs >= most_hangs || batches->is_stuck)) {
            announce(format(&scratch, "shrinking stopped after %zu rounds, with %zu still to go",
                            round - 1, active));
            active = wanted.count = 0;
        }
        if (active && clock_now() > told + SECONDS_OF_SILENCE) {
            announce(format(&scratch, "shrinking, round %zu: %zu of %zu still to go", round, active,
                            failures->count));
            told = clock_now();
        }
        size_t half = (wanted.count + 1) / 2;
        good = batches_run(batches, &wanted, half < most ? half : most, error);
        arena_free(&scratch);
    }
    return good;
}

// The hangs come last, so that they do not use up the others' time. Candidates that hang say nothing
// of how much of the runtime works.
bool shrink_all(Batches *batches, FailedChecks *failures, Announce *announce, Error *error)
{
    size_t most_hangs = batches->hangs + MOST_HANGS;
    bool was_stuck = batches->is_stuck;
    bool good = shrink_some(batches, failures, false, most_hangs, announce, error) &&
                shrink_some(batches, failures, true, most_hangs, announce, error);
    batches->is_stuck = was_stuck;
    return good;
}
