#include "report/hits.h"

const char *hits_words(Arena *arena, const Explanation *explanation)
{
    Strings lines = {.arena = arena};
    for (EACH(const Hits, hits, explanation->hits, explanation->hits_count))
        strings_add(&lines, format(arena,
                                   "%s: %zu of the %zu instructions that ran, and %zu of the "
                                   "%zu in prologues and epilogues",
                                   hits->event, hits->hit, hits->instructions, hits->edges_hit,
                                   hits->edges));
    return strings_join(arena, &lines, "\n");
}

static void add_lane(Text *out, const Results *results, const char *target, const char *runtime)
{
    Arena *arena = out->arena;
    Explanation sum = {0};
    for (EACH(const ResultEntry, cell, results->cells, results->count)) {
        if (!cell->has_hits || !equal(cell->target, target) || !equal(cell->runtime, runtime))
            continue;
        Explanation own = result_load(arena, cell).explanation;
        for (EACH(const Hits, hits, own.hits, own.hits_count))
            hits_add_to_list(arena, &sum.hits, &sum.hits_count, hits);
    }
    if (sum.hits_count)
        text_format(out, "\nWhat each event hit, for %s on %s:\n  %s\n", runtime, target,
                    replace_all(arena, hits_words(arena, &sum), "\n", "\n  "));
}

void hits_text(Text *out, const Results *results)
{
    const json_t *lanes = json_object_get(results->about, "lanes");
    for (size_t i = 0; i < json_array_size(lanes); i++)
        add_lane(out, results, json_get_text(json_array_get(lanes, i), "target", ""),
                 json_get_text(json_array_get(lanes, i), "runtime", ""));
}
