#include "abi/shrink.h"

enum { CHECKS_A_ROUND = 400, LEAST_EACH = 4 };

typedef struct {
    Check *items;
    size_t count;
} Checks;

// Moves on as far as the known findings allow, and adds up to `most` candidates that are still to
// be run. Returns whether it added any.
static bool advance(Oracle *oracle, Check *failure, size_t most, Arena *scratch, Checks *wanted)
{
    Finding own, other;
    oracle_knows(oracle, *failure, &own);
    Strings simpler = signature_simplifications(scratch, failure->text);
    Checks unknown = {0};
    for (size_t i = 0; i < simpler.count; i++) {
        Check candidate = {simpler.items[i], failure->direction};
        Signature signature = signature_parse(scratch, candidate.text);
        if (!oracle->language->can_check(&signature, candidate.direction))
            continue;
        if (!oracle_knows(oracle, candidate, &other)) {
            *APPEND(scratch, unknown.items, unknown.count) = candidate;
        } else if (other.answer == own.answer) {
            failure->text = copy(oracle->arena, candidate.text);
            return advance(oracle, failure, most, scratch, wanted);
        }
    }
    for (size_t i = 0; i < unknown.count && i < most; i++)
        *APPEND(scratch, wanted->items, wanted->count) = unknown.items[i];
    return unknown.count > 0;
}

bool shrink_all(Oracle *oracle, Check *failures, size_t count, Announce *announce, Error *error)
{
    bool good = true;
    for (size_t active = count, round = 1; active && good; round++) {
        Arena scratch = {0};
        Checks wanted = {0};
        size_t each = CHECKS_A_ROUND / active + LEAST_EACH;
        active = 0;
        for (size_t i = 0; i < count; i++)
            active += advance(oracle, &failures[i], each, &scratch, &wanted);
        if (active && round % 5 == 1)
            announce(format(&scratch, "shrinking: %zu of %zu still to go", active, count));
        good = oracle_run(oracle, wanted.items, wanted.count, error);
        arena_free(&scratch);
    }
    return good;
}
