#include "sweep/limits.h"

// A round costs a start of the runtime, so it tries several sizes of each series.
enum { SIZES_A_ROUND = 4 };

typedef struct {
    size_t low, high; // the largest size that is known to be compiled, and the least that is not
    size_t sizes[SIZES_A_ROUND];
    Checks tried; // of those sizes
    Check best;   // of the size `low`; or the one that failed
    bool has_failed;
} Search;

// The largest size comes first, since most runtimes compile that.
static void choose_sizes(const Batches *batches, const Stretchable *stretchable, Search *search)
{
    const Generator *generator = batches->setting.generator;
    size_t gap = search->high - search->low, last = search->low;
    search->tried = (Checks){0};
    for (size_t i = 1; i <= SIZES_A_ROUND && !search->has_failed; i++) {
        size_t size = search->low + gap * i / (SIZES_A_ROUND + 1);
        if (search->high > stretchable->most)
            size = stretchable->most;
        if (size == last)
            continue;
        last = search->sizes[search->tried.count] = size;
        *APPEND(batches->arena, search->tried.items, search->tried.count) =
            generator->stretch(generator, batches->arena, stretchable->series, size);
    }
}

static void narrow(const Batches *batches, Search *search)
{
    for (size_t i = 0; i < search->tried.count && !search->has_failed; i++) {
        Check check = search->tried.items[i];
        const Answer *answer = check.text ? batches_answer(batches, check) : NULL;
        if (!answer || (answer->kind != CHECK_HOLDS && !answer_is_failure(*answer))) {
            search->high = search->sizes[i];
            return;
        }
        search->low = search->sizes[i];
        search->best = check;
        search->has_failed = answer_is_failure(*answer);
    }
}

// False once there is nothing more to try. Trouble shows again when the lot is run.
static bool run_round(Batches *batches, const Lot *lot, Search *searches)
{
    Checks wanted = {0};
    size_t count = 0;
    for (size_t i = 0; i < lot->stretchable_count; i++) {
        choose_sizes(batches, &lot->stretchables[i], &searches[i]);
        count += searches[i].tried.count;
        for (EACH(const Check, check, searches[i].tried.items, searches[i].tried.count))
            if (check->text)
                *APPEND(batches->arena, wanted.items, wanted.count) = *check;
    }
    if (!count || !batches_run(batches, &wanted, (wanted.count + 1) / 2, &(Error){0}))
        return false;
    for (size_t i = 0; i < lot->stretchable_count; i++)
        narrow(batches, &searches[i]);
    return !batches->is_stuck;
}

Strings lot_fit_to_limits(Batches *batches, Lot *lot)
{
    Strings phrases = {.arena = batches->arena};
    Search *searches = arena_alloc(batches->arena, lot->stretchable_count * sizeof *searches);
    for (size_t i = 0; i < lot->stretchable_count; i++)
        searches[i].high = lot->stretchables[i].most + 1;
    while (run_round(batches, lot, searches))
        continue;
    // These few are no measure of how much works.
    batches->is_stuck = false;
    for (size_t i = 0; i < lot->stretchable_count; i++) {
        const Stretchable *stretchable = &lot->stretchables[i];
        const Search *search = &searches[i];
        if (!search->best.text)
            continue;
        lot->checks.items[stretchable->place].text = search->best.text;
        if (!search->has_failed && search->low < stretchable->most)
            strings_add(&phrases, format(batches->arena, "%zu %s", search->low, stretchable->noun));
    }
    return phrases;
}
