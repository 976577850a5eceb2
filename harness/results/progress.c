#include "results/progress.h"

#include "base/hash.h"

#include <inttypes.h>
#include <string.h>

enum { MOST_STEPS = 4000, DIGITS = 8 };

static bool has_step(const char *trail, const char *digest)
{
    for (size_t at = 0, size = strlen(trail); at + DIGITS <= size; at += DIGITS)
        if (memcmp(trail + at, digest, DIGITS) == 0)
            return true;
    return false;
}

static const char *count_verbs(Arena *arena, const Strings *steps)
{
    json_t *counts = json_object(), *count;
    const char *verb;
    for (size_t i = 0; i < steps->count; i++) {
        verb = copy_bytes(arena, steps->items[i], strcspn(steps->items[i], " "));
        json_int_t before = json_integer_value(json_object_get(counts, verb));
        json_object_set_new(counts, verb, json_integer(before + 1));
    }
    Strings parts = {.arena = arena};
    json_object_foreach(counts, verb, count)
        strings_add(&parts, format(arena, "%lld %s", (long long)json_integer_value(count), verb));
    json_decref(counts);
    return strings_join(arena, &parts, ", ");
}

Progress progress_read(Arena *arena, char *log, bool only_starts)
{
    Strings steps = {.arena = arena};
    Text trail = {.arena = arena};
    for (const char *line; (line = next_line(&log));) {
        if (equal(line, "!unsteady"))
            return (Progress){0};
        if (equal(line, "!started") && !only_starts)
            return (Progress){.is_after_start = true};
        char digest[DIGITS + 1];
        snprintf(digest, sizeof digest, "%08" PRIx32, (uint32_t)hash_text(0, line));
        if (!*line || *line == '!' || has_step(text_string(&trail), digest))
            continue;
        if (steps.count == MOST_STEPS)
            return (Progress){0};
        text_add(&trail, digest);
        strings_add(&steps, printable(arena, line, strlen(line)));
    }
    if (!steps.count)
        return (Progress){.is_before_all = true};
    return (Progress){steps.count, steps.items[steps.count - 1], count_verbs(arena, &steps),
                      .trail = trail.bytes};
}

// Stored results may be damaged.
static bool is_whole(const Progress *progress)
{
    return progress->steps && progress->steps <= MOST_STEPS && progress->trail &&
           strlen(progress->trail) == progress->steps * DIGITS;
}

static bool took_last_step_of(const Progress *progress, const Progress *other)
{
    return has_step(progress->trail, other->trail + (other->steps - 1) * DIGITS);
}

Advance progress_compare(const Progress *was, const Progress *now)
{
    if ((was->steps && now->is_before_all) ||
        (was->is_after_start && (now->steps || now->is_before_all)))
        return ADVANCE_LESS_FAR;
    if (!is_whole(was) || !is_whole(now))
        return ADVANCE_UNKNOWN;
    bool has_caught_up = took_last_step_of(now, was);
    if (has_caught_up == took_last_step_of(was, now))
        return ADVANCE_UNKNOWN;
    if (!has_caught_up)
        return ADVANCE_LESS_FAR;
    // With fewer steps, the order may only have changed.
    return now->steps >= was->steps ? ADVANCE_FURTHER : ADVANCE_UNKNOWN;
}

const char *progress_words(Arena *arena, const Progress *progress)
{
    if (!progress->steps)
        return NULL;
    return format(arena, "%zu step%s (%s); the last: %s", progress->steps,
                  progress->steps == 1 ? "" : "s", text_or(progress->summary, "?"),
                  text_or(progress->last, "?"));
}
