#include "sweep/neighbours.h"

#include "base/hash.h"

#include <stdlib.h>
#include <string.h>

enum { NEAREST = 12, EACH_WORD = 2, MOST = 36, MOST_SIMPLER = 60 };

// One that comes again is another word, so that their number counts.
typedef struct {
    uint64_t *items;
    size_t count;
} Words;

typedef struct {
    Check check;
    Words words;
    double likeness;
    size_t order;
    bool is_taken;
} Neighbour;

typedef struct {
    Arena *arena;
    const Batches *batches;
    Check check;
    Words words;
    Neighbour *items;
    size_t count;
} Search;

static bool has_word(const Words *words, uint64_t word)
{
    for (size_t i = 0; i < words->count; i++)
        if (words->items[i] == word)
            return true;
    return false;
}

// What follows a bar is the operands, which change no code.
static Words words_of(Arena *arena, const char *text, size_t most)
{
    static const char separators[] = "() .:=";
    Words words = {0};
    for (const char *at = text + strspn(text, separators);
         *at && *at != '|' && words.count < most;) {
        size_t length = strcspn(at, separators);
        uint64_t word = hash_bytes(0, at, length);
        while (has_word(&words, word))
            word++;
        *APPEND(arena, words.items, words.count) = word;
        at += length + strspn(at + length, separators);
    }
    return words;
}

static void consider(Search *search, Checks checks)
{
    for (EACH(const Check, check, checks.items, checks.count)) {
        const Answer *answer = batches_answer(search->batches, *check);
        if (check->kind != search->check.kind || check->regime || !answer ||
            answer->kind != CHECK_HOLDS)
            continue;
        if (check_weight(*check) > 2 * check_weight(search->check) + 1)
            continue;
        Words words = words_of(search->arena, check->text, 4 * search->words.count + 40);
        size_t shared = 0, order = search->count;
        for (size_t i = 0; i < words.count; i++)
            shared += has_word(&search->words, words.items[i]);
        size_t all = words.count + search->words.count - shared;
        // The same program with other operands has the very same code.
        if (shared < all)
            *APPEND(search->arena, search->items, search->count) =
                (Neighbour){*check, words, (double)shared / (double)all, .order = order};
    }
}

static int compare_neighbours(const void *a, const void *b)
{
    const Neighbour *left = a, *right = b;
    if (left->likeness != right->likeness)
        return left->likeness < right->likeness ? 1 : -1;
    return left->order > right->order ? 1 : -1;
}

// The first `wanted` that lack the word, or any if that is NULL.
static void take(Search *search, const uint64_t *word, size_t wanted, Checks *taken)
{
    for (size_t i = 0; i < search->count && wanted && taken->count < MOST; i++) {
        Neighbour *each = &search->items[i];
        if (word && has_word(&each->words, *word))
            continue;
        if (!each->is_taken)
            *APPEND(search->arena, taken->items, taken->count) = each->check;
        each->is_taken = true;
        wanted--;
    }
}

Checks find_neighbours(Arena *arena, const Sweep *sweep, Check check)
{
    enum { MOST_WORDS = 400 };
    const Batches *batches = &sweep->batches;
    const Generator *generator = batches->setting.generator;
    Search search = {arena, batches, check, .words = words_of(arena, check.text, MOST_WORDS)};
    Checks taken = {0};
    consider(&search, sweep->planned);
    consider(&search, generator->simplify(generator, arena, check, batches_answer(batches, check),
                                          MOST_SIMPLER));
    if (search.count)
        qsort(search.items, search.count, sizeof *search.items, compare_neighbours);
    take(&search, NULL, NEAREST, &taken);
    for (size_t i = 0; i < search.words.count; i++)
        take(&search, &search.words.items[i], EACH_WORD, &taken);
    return taken;
}

Checks find_strangers(Arena *arena, const Sweep *sweep)
{
    enum { WANTED = 24, LONGEST = 600 };
    Checks holding = {0}, taken = {0};
    for (EACH(const Check, check, sweep->planned.items, sweep->planned.count)) {
        const Answer *answer = batches_answer(&sweep->batches, *check);
        if (answer && answer->kind == CHECK_HOLDS && !check->regime &&
            strcspn(check->text, "|") <= LONGEST)
            *APPEND(arena, holding.items, holding.count) = *check;
    }
    size_t count = holding.count < WANTED ? holding.count : WANTED;
    for (size_t i = 0; i < count; i++)
        *APPEND(arena, taken.items, taken.count) = holding.items[i * holding.count / count];
    return taken;
}
