#include "sweep/shrink.h"

enum { CHECKS_A_ROUND = 400, LEAST_EACH = 4, CRASHES_A_ROUND = 12, HANGS_A_ROUND = 2 };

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

// Looks through the simpler checks until one has failed in the same way, which it returns, or until
// `unknown` has `most` that are still to be run.
static const Check *find_simpler(const Batches *batches, Arena *arena, Check check, size_t most,
                                 Checks *unknown)
{
    const Generator *generator = batches->setting.generator;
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
    AnswerKind kind = batches_answer(batches, failure->shrunk)->kind;
    for (;;) {
        Checks unknown = {0};
        size_t few = kind == CHECK_HUNG ? HANGS_A_ROUND : most;
        if (kind == CHECK_CRASHED)
            few = CRASHES_A_ROUND + CRASHES_A_ROUND * 4 * failure->idle_rounds;
        const Check *simpler =
            find_simpler(batches, arena, failure->shrunk, few < most ? few : most, &unknown);
        if (!simpler) {
            failure->idle_rounds++;
            return unknown;
        }
        failure->idle_rounds = 0;
        failure->shrunk = (Check){copy(batches->arena, simpler->text), .kind = simpler->kind};
        failure->fault = NULL;
        if (batches->setting.generator->note_failure)
            batches->setting.generator->note_failure(batches->setting.generator, failure->shrunk);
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
        for (size_t j = 0; j < candidates[i].count && !done[i]; j++) {
            candidates[i].items[j].salt = wanted->count;
            *APPEND(arena, wanted->items, wanted->count) = candidates[i].items[j];
        }
    }
    return active;
}

bool shrink_all(Batches *batches, FailedChecks *failures, Announce *announce, Error *error)
{
    size_t most_hangs = batches->hangs + MOST_HANGS, most = batches->setting.generator->batch_size;
    bool *done = arena_alloc(batches->arena, failures->count * sizeof *done);
    bool good = true;
    for (size_t active = failures->count, round = 1; active && good; round++) {
        Arena scratch = {0};
        Checks wanted = {0};
        active = choose_round(batches, &scratch, failures, done, &wanted);
        if (active && (round > MOST_ROUNDS || batches->hangs >= most_hangs || batches->is_stuck)) {
            announce(format(&scratch, "shrinking stopped after %zu rounds, with %zu still to go",
                            round - 1, active));
            active = wanted.count = 0;
        }
        if (active && round % 10 == 1)
            announce(
                format(&scratch, "shrinking: %zu of %zu still to go", active, failures->count));
        size_t half = (wanted.count + 1) / 2;
        good = batches_run(batches, &wanted, half < most ? half : most, error);
        arena_free(&scratch);
    }
    return good;
}
