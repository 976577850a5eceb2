#include "base/suggest.h"

#include <ctype.h>
#include <string.h>

enum { LONGEST_WORD = 96, MOST_LISTED = 30 };

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

static bool alike(char a, char b)
{
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

size_t edit_distance(const char *a, const char *b)
{
    size_t rows = strlen(a), columns = strlen(b);
    if (rows >= LONGEST_WORD || columns >= LONGEST_WORD)
        return rows + columns;
    unsigned char edits[LONGEST_WORD][LONGEST_WORD];
    for (size_t i = 0; i <= rows; i++)
        for (size_t j = 0; j <= columns; j++) {
            size_t best = i + j;
            if (i && j) {
                best = smaller(edits[i - 1][j], edits[i][j - 1]) + 1;
                size_t replacing = alike(a[i - 1], b[j - 1]) ? 0 : 1;
                best = smaller(best, edits[i - 1][j - 1] + replacing);
            }
            if (i > 1 && j > 1 && alike(a[i - 1], b[j - 2]) && alike(a[i - 2], b[j - 1]))
                best = smaller(best, edits[i - 2][j - 2] + 1U);
            edits[i][j] = (unsigned char)best;
        }
    return edits[rows][columns];
}

const char *nearest(const char *word, const Strings *candidates)
{
    const char *best = NULL;
    size_t limit = strlen(word) / 3 + 2;
    for (size_t i = 0; i < candidates->count; i++) {
        const char *candidate = candidates->items[i];
        size_t distance = edit_distance(word, candidate);
        if (strlen(word) > 2 && starts_with(candidate, word))
            distance = smaller(distance, 2);
        if (distance < limit) {
            best = candidate;
            limit = distance;
        }
    }
    return best;
}

const char *suggest(Arena *arena, const char *word, const Strings *candidates)
{
    const char *best = nearest(word, candidates);
    if (best)
        return format(arena, "did you mean '%s'?", best);
    if (!candidates->count)
        return "there are none";
    Strings some = *candidates;
    some.count = smaller(some.count, MOST_LISTED);
    return format(arena, "choose from: %s%s", strings_join(arena, &some, ", "),
                  some.count < candidates->count ? ", ..." : "");
}

bool check_choice(Arena *arena, const char *what, const char *word, Strings choices, Error *error)
{
    if (!strings_have(&choices, word))
        return fail(error, "unknown %s '%s'; %s", what, word, suggest(arena, word, &choices));
    return true;
}
