#include "run/timings.h"

#include "base/file.h"
#include "base/folder.h"
#include "base/hash.h"
#include "base/path.h"
#include "run/cell.h"

#include <inttypes.h>
#include <stdlib.h>

enum { MOST_KEPT = 50000, SIZE_LIMIT = MOST_KEPT * 40 };

static const double worth_keeping = 0.05;

static uint64_t key_of(const Cell *cell)
{
    const Lane *lane = cell->lane;
    return hash_text(hash_text(hash_text(hash_text(0, lane->route->name), cell->subject->path),
                               lane->target->name),
                     lane->label);
}

static int compare_keys(const void *first, const void *second)
{
    uint64_t a = ((const Timing *)first)->key, b = ((const Timing *)second)->key;
    return (a > b) - (a < b);
}

Timings timings_load(Arena *arena, const char *cache)
{
    Timings timings = {.arena = arena, .path = path_join(arena, cache, "timings")};
    // Timings only order the cells, so a run does as well without them.
    char *cursor = file_read(arena, timings.path, SIZE_LIMIT, NULL, &(Error){0});
    for (char *line; cursor && (line = next_line(&cursor));) {
        uint64_t key = strtoull(line, &line, 16);
        float seconds = strtof(line, NULL);
        if (seconds > 0 && seconds < 1e9)
            *APPEND(arena, timings.stored, timings.stored_count) = (Timing){key, seconds};
    }
    if (timings.stored_count)
        qsort(timings.stored, timings.stored_count, sizeof(Timing), compare_keys);
    return timings;
}

static Timing *find(const Timings *timings, const Cell *cell)
{
    return timings->stored_count ? bsearch(&(Timing){.key = key_of(cell)}, timings->stored,
                                           timings->stored_count, sizeof(Timing), compare_keys)
                                 : NULL;
}

double timings_expect(const Timings *timings, const Cell *cell)
{
    const Timing *known = find(timings, cell);
    double allowed = cell->subject->timeout ? cell->subject->timeout : DEFAULT_TIMEOUT;
    return known ? known->seconds : allowed * cell->lane->timeout_scale / 1000;
}

void timings_note(Timings *timings, const Cell *cell, double seconds)
{
    Timing *known = find(timings, cell);
    if (known)
        known->seconds = -1;
    if (seconds >= worth_keeping && timings->fresh_count < MOST_KEPT)
        *APPEND(timings->arena, timings->fresh, timings->fresh_count) =
            (Timing){key_of(cell), (float)seconds};
    if (known || timings->fresh_count)
        timings->changed = true;
}

void timings_save(const Timings *timings)
{
    WholeFile file;
    Error ignored; // a cache that cannot be written must not fail a run
    if (!timings->changed)
        return;
    if (!folder_make(path_folder(timings->arena, timings->path), &ignored) ||
        !whole_file_open(timings->arena, &file, timings->path, &ignored))
        return;
    size_t kept = 0;
    for (size_t i = 0; i < timings->fresh_count + timings->stored_count && kept < MOST_KEPT; i++) {
        const Timing *each = i < timings->fresh_count ? &timings->fresh[i]
                                                      : &timings->stored[i - timings->fresh_count];
        if (each->seconds > 0) {
            fprintf(file.stream, "%016" PRIx64 " %.2f\n", each->key, each->seconds);
            kept++;
        }
    }
    whole_file_commit(&file, &ignored);
}
