#include "sweep/shrink.h"

#include "base/clock.h"

enum { CHECKS_A_ROUND = 400, LEAST_EACH = 4, CRASHES_A_ROUND = 12 };

static const char *name_fault(const Batches *batches, Check check)
{
    static const char *const manners[] = {[CHECK_WRONG] = "wrong",
                                          [CHECK_CRASHED] = "crash",
                                          [CHECK_HUNG] = "hang",
                                          [CHECK_THREW] = "error",
                                          [CHECK_NOT_BUILT] = "build"};
    const Generator *generator = batches->generator;
    Arena scratch = {0};
    const char *name = generator->name_fault ? generator->name_fault(generator, &scratch, check,
                                                                     batches_answer(batches, check))
                                             : format(&scratch, "%d %s", check.kind, check.text);
    name = format(batches->arena, "%s: %s", manners[batches_answer(batches, check)->kind], name);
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

// Looks through the simpler checks until one has failed in the same way, which it returns, or until
// `unknown` has `most` that are still to be run.
static const Check *find_simpler(const Batches *batches, Arena *arena, Check check, size_t most,
                                 Checks *unknown)
{
    const Generator *generator = batches->generator;
    const Answer *own = batches_answer(batches, check);
    for (size_t limit = most, seen = 0;; limit *= 2) {
        Checks simpler = generator->simplify(generator, arena, check, own, limit);
        for (; seen < simpler.count; seen++) {
            const Answer *answer = batches_answer(batches, simpler.items[seen]);
            if (answer && answer->kind == own->kind && equal(answer->assertion, own->assertion))
                return &simpler.items[seen];
            if (!answer && unknown->count < most)
                *APPEND(arena, unknown->items, unknown->count) = simpler.items[seen];
        }
        if (unknown->count == most || simpler.count < limit)
            return NULL;
    }
}

// Moves on as far as the answers so far allow. Returns the candidates to run next.
static Checks advance(const Batches *batches, Arena *arena, FailedCheck *failure, size_t most)
{
    // Each candidate that crashes costs a new process, so more are tried only while none does.
    bool crashes = batches_answer(batches, failure->shrunk)->kind == CHECK_CRASHED;
    for (;;) {
        Checks unknown = {0};
        size_t few = CRASHES_A_ROUND + CRASHES_A_ROUND * 4 * failure->idle_rounds;
        const Check *simpler = find_simpler(batches, arena, failure->shrunk,
                                            crashes && few < most ? few : most, &unknown);
        if (!simpler) {
            failure->idle_rounds++;
            return unknown;
        }
        failure->idle_rounds = 0;
        failure->shrunk = (Check){copy(batches->arena, simpler->text), simpler->kind};
        failure->fault = NULL;
        if (batches->generator->note_failure)
            batches->generator->note_failure(batches->generator, failure->shrunk);
    }
}

// Returns how many failures can still shrink. `done` is beside them.
static size_t choose_round(const Batches *batches, Arena *arena, FailedChecks *failures, bool *done,
                           Checks *wanted)
{
    Checks *candidates = arena_alloc(arena, failures->count * sizeof *candidates);
    size_t active = 0;
    for (size_t i = 0; i < failures->count; i++)
        active += !done[i] && failures->items[i].leader == i;
    for (size_t i = 0; i < failures->count && active; i++)
        if (!done[i] && failures->items[i].leader == i)
            candidates[i] =
                advance(batches, arena, &failures->items[i], CHECKS_A_ROUND / active + LEAST_EACH);
    failures_group(batches, failures);
    active = 0;
    for (size_t i = 0; i < failures->count; i++) {
        done[i] = !candidates[i].count || failures->items[i].leader != i;
        active += !done[i];
        for (size_t j = 0; j < candidates[i].count && !done[i]; j++)
            *APPEND(arena, wanted->items, wanted->count) = candidates[i].items[j];
    }
    return active;
}

bool shrink_all(Batches *batches, FailedChecks *failures, double seconds, Announce *announce,
                Error *error)
{
    double deadline = clock_now() + seconds;
    bool *done = arena_alloc(batches->arena, failures->count * sizeof *done);
    bool good = true;
    failures_group(batches, failures);
    for (size_t active = failures->count, round = 1; active && good; round++) {
        Arena scratch = {0};
        Checks wanted = {0};
        active = choose_round(batches, &scratch, failures, done, &wanted);
        if (active && clock_now() > deadline) {
            announce(format(&scratch, "shrinking stopped after %.0f s, with %zu still to go",
                            seconds, active));
            active = wanted.count = 0;
        }
        if (active && round % 10 == 1)
            announce(
                format(&scratch, "shrinking: %zu of %zu still to go", active, failures->count));
        good = batches_run(batches, &wanted, error);
        arena_free(&scratch);
    }
    return good;
}
