#include "judge/wording.h"

#include "base/hash.h"

#include <inttypes.h>
#include <string.h>

static const char *spelt(Arena *arena, uint64_t hash)
{
    return hash ? format(arena, "%08" PRIx32, (uint32_t)hash) : NULL;
}

const char *digest_of_words(Arena *arena, const char *text)
{
    Arena scratch = {0};
    Strings words = split(&scratch, text, " \t-");
    uint64_t hash = 0;
    for (EACH(const char *, word, words.items, words.count))
        if (!strpbrk(*word, "0123456789/"))
            hash = hash_text(hash, *word);
    arena_free(&scratch);
    return spelt(arena, hash);
}

// What lies between the quotes that follow `opening`.
static const char *quoted_after(Arena *arena, const char *line, const char *opening)
{
    const char *start = strstr(line, opening);
    if (!start || !start[strlen(opening)] || !strchr("`'\"", start[strlen(opening)]))
        return NULL;
    start += strlen(opening) + 1;
    return copy_bytes(arena, start, strcspn(start, "'\""));
}

const char *dying_words(const Strings *lines)
{
    const char *last = lines->count ? lines->items[lines->count - 1] : "";
    for (size_t i = 0; i < lines->count; i++) {
        if (i && equal(lines->items[i], "stack traceback:"))
            return lines->items[i - 1];
        if (equal(lines->items[i], "Traceback (most recent call last):"))
            return last;
    }
    const char *place = strstr(last, " at ");
    return place && strstr(place, " line ") && ends_with(place, ".") ? last : NULL;
}

// Each of these is text of the case's own, and so is the same in every run.
const char *digest_of_complaint(Arena *arena, const char *output)
{
    Arena scratch = {0};
    Strings lines = split(&scratch, output, "\n");
    uint64_t hash = 0;
    bool is_in_diff = false;
    for (size_t i = 0; i < lines.count && (!hash || is_in_diff); i++) {
        const char *line = text_or(lines.items[i], "");
        const char *wanted = text_or(quoted_after(&scratch, line, "Assertion "),
                                     quoted_after(&scratch, line, ", condition "));
        if (strstr(line, ": error: ") && strstr(line, "expected string not found in input"))
            wanted = i + 1 < lines.count ? lines.items[i + 1] : NULL;
        if (is_in_diff)
            wanted = *line == '-' ? line : NULL;
        if (wanted)
            hash = hash_text(hash, skip_space(wanted));
        is_in_diff = is_in_diff || equal(line, "+++ actual");
    }
    const char *digest = hash ? spelt(arena, hash) : digest_of_words(arena, dying_words(&lines));
    arena_free(&scratch);
    return digest;
}
