#include "sweep/shrink.h"

enum { CHECKS_A_ROUND = 400, LEAST_EACH = 4 };

// Moves on as far as the answers so far allow, and adds up to `most` candidates that are still to
// be run. Returns whether it added any.
static bool advance(const Batches *batches, Check *failure, size_t most, Arena *scratch,
                    Checks *wanted)
{
    AnswerKind own = batches_answer(batches, *failure)->kind;
    Checks simpler = batches->generator->simplify(batches->generator, scratch, *failure);
    Checks unknown = {0};
    for (EACH(const Check, candidate, simpler.items, simpler.count)) {
        const Answer *answer = batches_answer(batches, *candidate);
        if (!answer) {
            *APPEND(scratch, unknown.items, unknown.count) = *candidate;
        } else if (answer->kind == own) {
            *failure = (Check){copy(batches->arena, candidate->text), candidate->kind};
            return advance(batches, failure, most, scratch, wanted);
        }
    }
    for (size_t i = 0; i < unknown.count && i < most; i++)
        *APPEND(scratch, wanted->items, wanted->count) = unknown.items[i];
    return unknown.count > 0;
}

bool shrink_all(Batches *batches, Checks *failures, Announce *announce, Error *error)
{
    bool good = true;
    for (size_t active = failures->count, round = 1; active && good; round++) {
        Arena scratch = {0};
        Checks wanted = {0};
        size_t each = CHECKS_A_ROUND / active + LEAST_EACH;
        active = 0;
        for (EACH(Check, failure, failures->items, failures->count))
            active += advance(batches, failure, each, &scratch, &wanted);
        if (active && round % 5 == 1)
            announce(
                format(&scratch, "shrinking: %zu of %zu still to go", active, failures->count));
        good = batches_run(batches, &wanted, error);
        arena_free(&scratch);
    }
    return good;
}
