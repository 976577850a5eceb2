#include "bisect/search.h"

#include <string.h>

static size_t halvings(size_t count)
{
    size_t steps = 0;
    for (; count > 1; count = (count + 1) / 2)
        steps++;
    return steps;
}

// Skipped points come in stretches, so this takes the middle of the longest run of untried ones.
// It is 0 if there is none.
static size_t next_point(const bool *skipped, Boundary boundary)
{
    size_t best = 0, longest = 0;
    for (size_t at = boundary.before + 1, run = 0; at < boundary.after; at++) {
        run = skipped[at] ? 0 : run + 1;
        if (run > longest) {
            longest = run;
            best = at - run / 2;
        }
    }
    return best;
}

bool search_ordered(Arena *arena, size_t count, AskPoint *ask, void *context, Boundary *boundary)
{
    bool *skipped = arena_alloc(arena, count + 1);
    *boundary = (Boundary){0, count};
    for (size_t point; (point = next_point(skipped, *boundary));) {
        Side side = ask(context, point, halvings(boundary->after - boundary->before) - 1);
        if (side == SIDE_STOP)
            return false;
        if (side == SIDE_SKIP)
            skipped[point] = true;
        else if (side == SIDE_BEFORE)
            boundary->before = point;
        else
            boundary->after = point;
    }
    return true;
}

typedef struct {
    AskSubset *ask;
    void *context;
    const bool *needed;
    bool *trial;
    size_t count;
} Prefixes;

static Side ask_prefix(void *context, size_t length, size_t left)
{
    const Prefixes *prefixes = context;
    for (size_t i = 0; i < prefixes->count; i++)
        prefixes->trial[i] = i < length || prefixes->needed[i];
    return prefixes->ask(prefixes->context, prefixes->trial, left);
}

// Goes round until a whole round has taken nothing away.
static bool prune(size_t count, AskSubset *ask, void *context, bool *chosen)
{
    for (size_t at = 0, unchanged = 0; unchanged < count; at = (at + 1) % count, unchanged++) {
        if (!chosen[at])
            continue;
        chosen[at] = false;
        Side side = ask(context, chosen, 0);
        if (side == SIDE_STOP)
            return false;
        chosen[at] = side != SIDE_AFTER;
        unchanged = chosen[at] ? unchanged : 0;
    }
    return true;
}

// The last item of the shortest prefix that suffices is needed. With it, look among the earlier.
bool search_subset(Arena *arena, size_t count, AskSubset *ask, void *context, bool *chosen)
{
    Prefixes prefixes = {ask, context, memset(chosen, 0, count), arena_alloc(arena, count), count};
    for (size_t length = count; length;) {
        Boundary boundary;
        if (!search_ordered(arena, length, ask_prefix, &prefixes, &boundary))
            return false;
        memset(chosen + boundary.before, true, boundary.after - boundary.before);
        Side alone = boundary.before ? ask_prefix(&prefixes, 0, 0) : SIDE_AFTER;
        if (alone == SIDE_STOP)
            return false;
        length = alone == SIDE_AFTER ? 0 : boundary.before;
    }
    return prune(count, ask, context, chosen);
}
