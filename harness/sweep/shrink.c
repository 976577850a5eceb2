#include "sweep/shrink.h"

#include <stdint.h>

enum {
    MOST_ROUNDS = 40,
    CHECKS_A_ROUND = 400,
    WEIGHT_A_ROUND = 80,
    LEAST_EACH = 4,
    MOST_EACH = 60,
    CRASHES_A_ROUND = 6,
    HANGS_A_ROUND = 2
};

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

static Checks under_regime(Checks checks, const char *regime)
{
    for (EACH(Check, check, checks.items, checks.count))
        check->regime = regime;
    return checks;
}

// The first step is to leave the regime, and no other is tried until that has been.
static Checks steps_from(const Batches *batches, Arena *arena, Check check, const Answer *own,
                         size_t limit)
{
    const Generator *generator = batches->setting.generator;
    Checks plain = {0};
    *APPEND(arena, plain.items, plain.count) = (Check){check.text, .kind = check.kind};
    const Answer *without = batches_answer(batches, *plain.items);
    if (check.regime && (!without || fails_alike(without, own)))
        return plain;
    return under_regime(generator->simplify(generator, arena, check, own, limit), check.regime);
}

// Looks through the simpler checks until some have failed in the same way, which it returns, or until
// `unknown` has `most` that are still to be run.
static Checks find_simpler(const Batches *batches, Arena *arena, Check check, size_t most,
                           Checks *unknown)
{
    const Answer *own = batches_answer(batches, check);
    for (size_t limit = most;; limit *= 2) {
        Checks simpler = steps_from(batches, arena, check, own, limit);
        *unknown = (Checks){0};
        Checks failing = sift(batches, arena, own, simpler, most, unknown);
        if (failing.count || unknown->count == most || simpler.count < limit)
            return failing;
    }
}

void shrink_to(const Batches *batches, FailedCheck *failure, Check simpler)
{
    const Generator *generator = batches->setting.generator;
    failure->idle_rounds = 0;
    failure->shrunk =
        (Check){copy(batches->arena, simpler.text), simpler.kind, .regime = simpler.regime};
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
            (Check){copy(batches->arena, each->text), each->kind, .regime = failure->shrunk.regime};
}

// Moves on as far as the answers so far allow. Returns the candidates to run next.
static Checks advance(const Batches *batches, Arena *arena, FailedCheck *failure, size_t most)
{
    // Each candidate that crashes costs a new process, so more are tried only while none does.
    const Answer *own = batches_answer(batches, failure->shrunk);
    AnswerKind kind = own->kind;
    Checks unknown = {0}, blended = sift(batches, arena, own, failure->blends, 0, &unknown);
    if (blended.count)
        shrink_to(batches, failure, *blended.items);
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
        shrink_to(batches, failure, *steps.items);
    }
    failure->idle_rounds++;
    sift(batches, arena, own, failure->blends, SIZE_MAX, &unknown);
    // The boldest blend is the likeliest next step, so the steps from there are tried at once.
    const Generator *generator = batches->setting.generator;
    if (failure->blends.count && kind == CHECK_WRONG && !failure->shrunk.regime)
        sift(batches, arena, own,
             generator->simplify(generator, arena, *failure->blends.items,
                                 batches_answer(batches, failure->shrunk), most),
             SIZE_MAX, &unknown);
    return unknown;
}

// A large check gets fewer candidates in a round.
static size_t share_of_round(const FailedCheck *failure, size_t active)
{
    size_t each = CHECKS_A_ROUND / active + LEAST_EACH;
    size_t affordable = WEIGHT_A_ROUND / check_weight(failure->shrunk) + LEAST_EACH;
    each = each < affordable ? each : affordable;
    return each < MOST_EACH ? each : MOST_EACH;
}

// Returns how many failures can still shrink.
static size_t choose_round(const Batches *batches, Arena *arena, FailedChecks *failures,
                           Checks *wanted)
{
    Checks *candidates = arena_alloc(arena, failures->count * sizeof *candidates);
    size_t active = 0;
    for (EACH(const FailedCheck, failure, failures->items, failures->count))
        active += failure->is_in_wave;
    for (size_t i = 0; i < failures->count && active; i++) {
        FailedCheck *failure = &failures->items[i];
        if (failure->is_in_wave)
            candidates[i] = advance(batches, arena, failure, share_of_round(failure, active));
    }
    failures_group(batches, failures);
    active = 0;
    for (size_t i = 0; i < failures->count; i++) {
        FailedCheck *failure = &failures->items[i];
        failure->has_been_shrunk |= failure->is_in_wave;
        failure->is_in_wave = candidates[i].count && failure->leader == i;
        active += failure->is_in_wave;
        for (size_t j = 0; j < candidates[i].count && failure->is_in_wave; j++) {
            candidates[i].items[j].salt = wanted->count;
            *APPEND(arena, wanted->items, wanted->count) = candidates[i].items[j];
        }
    }
    return active;
}

bool shrink_wave(Batches *batches, FailedChecks *failures, size_t most_hangs, Announce *announce,
                 Error *error)
{
    size_t most = batches->setting.generator->batch_size;
    bool good = true;
    for (size_t active = failures->count, round = 1; active && good; round++) {
        Arena scratch = {0};
        Checks wanted = {0};
        active = choose_round(batches, &scratch, failures, &wanted);
        if (active && (round > MOST_ROUNDS || batches->hangs >= most_hangs || batches->is_stuck)) {
            announce(format(&scratch, "shrinking stopped after %zu rounds, with %zu still to go",
                            round - 1, active));
            active = wanted.count = 0;
        }
        size_t half = (wanted.count + 1) / 2;
        good = batches_run(batches, &wanted, half < most ? half : most, error);
        arena_free(&scratch);
    }
    for (EACH(FailedCheck, failure, failures->items, failures->count))
        failure->is_in_wave = false;
    return good;
}
