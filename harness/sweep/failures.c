#include "sweep/failures.h"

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
        batches->arena, "%s%s%s: %s", manners[answer->kind], check.regime ? " under " : "",
        text_or(check.regime, ""),
        answer->assertion ? answer->assertion : generator->name_fault(generator, &scratch, check));
    arena_free(&scratch);
    return name;
}

void failures_group(const Batches *batches, FailedChecks *failures)
{
    json_t *leaders = json_object();
    for (size_t i = 0; i < failures->count; i++) {
        FailedCheck *failure = &failures->items[i];
        if (failure->leader != i)
            continue;
        if (!failure->fault)
            failure->fault = name_fault(batches, failure->shrunk);
        const json_t *first = json_object_get(leaders, failure->fault);
        FailedCheck *other = first ? &failures->items[json_integer_value(first)] : NULL;
        // One that is yet to be shrunk must not take the place of one that has been.
        bool takes_over = other && !other->has_been_shrunk && !other->is_in_wave &&
                          (failure->has_been_shrunk || failure->is_in_wave);
        if (other && !takes_over) {
            failure->leader = other->leader;
            continue;
        }
        if (other)
            other->leader = i;
        json_object_set_new(leaders, failure->fault, json_integer((json_int_t)i));
    }
    json_decref(leaders);
    for (EACH(FailedCheck, failure, failures->items, failures->count))
        while (failure->leader != failures->items[failure->leader].leader)
            failure->leader = failures->items[failure->leader].leader;
}

Checks failures_faults(Arena *arena, const FailedChecks *failures, size_t **places)
{
    Checks faults = {0};
    if (places)
        *places = arena_alloc(arena, failures->count * sizeof **places);
    for (size_t i = 0; i < failures->count; i++) {
        const FailedCheck *failure = &failures->items[i];
        if (failure->leader != i || !failure->has_been_shrunk || failure->shrunk.regime)
            continue;
        if (places)
            (*places)[faults.count] = i;
        *APPEND(arena, faults.items, faults.count) = failure->shrunk;
    }
    return faults;
}

bool fails_alike(const Answer *answer, const Answer *own)
{
    return answer && answer->kind == own->kind && equal(answer->assertion, own->assertion);
}
