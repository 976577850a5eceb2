#include "bisect/solve.h"

#include <string.h>

bool solve_failed(Referee *referee)
{
    return fail_as(&referee->error, ERROR_UNDECIDED,
                   "cannot tell: the answer did not hold when it was checked, so the "
                   "case does not always do the same");
}

static Side ask_point(void *context, size_t point, size_t left)
{
    Referee *referee = context;
    return referee_side(referee, format(referee->arena, "%zu", point), left);
}

bool solve_ordered(Referee *referee, size_t count, Boundary *boundary)
{
    if (!referee_ends(referee, "0", format(referee->arena, "%zu", count)))
        return false;
    for (int round = 0; round < SEARCH_ROUNDS; round++) {
        if (!search_ordered(referee->arena, count, ask_point, referee, boundary))
            return false;
        Side before = referee_verify(referee, format(referee->arena, "%zu", boundary->before));
        if (before == SIDE_STOP)
            return false;
        if (before != SIDE_BEFORE)
            continue;
        Side after = referee_verify(referee, format(referee->arena, "%zu", boundary->after));
        if (after == SIDE_STOP)
            return false;
        if (after == SIDE_AFTER)
            return true;
    }
    return solve_failed(referee);
}

typedef struct {
    Referee *referee;
    size_t count;
} Items;

static char *key_of(const Items *items, const bool *chosen)
{
    char *key = arena_alloc(items->referee->arena, items->count + 1);
    for (size_t i = 0; i < items->count; i++)
        key[i] = chosen[i] ? '1' : '0';
    return key;
}

static Side ask_subset(void *context, const bool *chosen, size_t left)
{
    return referee_side(((Items *)context)->referee, key_of(context, chosen), left);
}

// SIDE_AFTER if the subset is after, and is no longer so without any one of its items.
static Side verify_subset(const Items *items, bool *chosen, bool *exact)
{
    Side side = referee_verify(items->referee, key_of(items, chosen));
    *exact = true;
    for (size_t i = 0; i < items->count && side == SIDE_AFTER; i++) {
        if (!chosen[i])
            continue;
        chosen[i] = false;
        Side without = referee_verify(items->referee, key_of(items, chosen));
        chosen[i] = true;
        *exact = *exact && without != SIDE_SKIP;
        if (without == SIDE_STOP)
            return SIDE_STOP;
        if (without == SIDE_AFTER)
            return SIDE_BEFORE;
    }
    return side;
}

bool solve_subset(Referee *referee, size_t count, bool *chosen, bool *exact)
{
    Items items = {referee, count};
    const char *none = key_of(&items, memset(chosen, false, count));
    if (!referee_ends(referee, none, key_of(&items, memset(chosen, true, count))))
        return false;
    for (int round = 0; round < SEARCH_ROUNDS; round++) {
        if (!search_subset(referee->arena, count, ask_subset, &items, chosen))
            return false;
        Side side = verify_subset(&items, chosen, exact);
        if (side == SIDE_STOP || side == SIDE_AFTER)
            return side == SIDE_AFTER;
    }
    return solve_failed(referee);
}
