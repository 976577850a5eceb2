#include "results/mixture.h"

#include "results/migrate.h"

static bool conflict(const json_t *a, const json_t *b, const char *key)
{
    const json_t *ours = json_object_get(a, key), *theirs = json_object_get(b, key);
    return ours && theirs && !json_equal(ours, theirs);
}

// Each machine may build the runtime for itself, and a revision vouches that the builds are alike.
static bool must_share_binary(const Results *a, const Results *b, const json_t *lane)
{
    return !conflict(a->about, b->about, "uname") && !json_object_get(a->about, "revision") &&
           !json_object_get(lane, "revision");
}

static bool check_lane(const Results *a, const Results *b, const json_t *ours, Strings *warnings,
                       Error *error)
{
    Arena *arena = warnings->arena;
    const char *target = json_get_text(ours, "target", ""),
               *runtime = json_get_text(ours, "runtime", "");
    const json_t *theirs = results_lane(b, target, runtime);
    Strings differences = {.arena = arena}, versions = {.arena = arena};
    if (!theirs)
        return true;
    if (json_object_get(ours, "configuration") && json_object_get(theirs, "configuration")) {
        lanes_compare(ours, theirs, "configuration", &differences);
    } else {
        migrate_compare_flags(a, b, &differences);
        strings_add_once(warnings, "a run did not record its configuration, so only the command "
                                   "lines were compared");
    }
    for (const char *const *key = WORDS("route", "revision"); *key; key++)
        if (conflict(ours, theirs, *key))
            strings_add_once(&differences, *key);
    if (conflict(a->about, b->about, "timeout"))
        strings_add_once(&differences, "--timeout");
    if (must_share_binary(a, b, ours) &&
        conflict(json_object_get(ours, "machine"), json_object_get(theirs, "machine"),
                 "runtime binary"))
        strings_add(&differences, "runtime binary");
    if (differences.count)
        return fail(error,
                    "mismatched shards: %s and %s ran %s on %s with different %s; run them with "
                    "one configuration",
                    a->folder, b->folder, runtime, target, strings_join(arena, &differences, ", "));
    if (conflict(ours, theirs, "versions"))
        lanes_compare(ours, theirs, "versions", &versions);
    for (size_t i = 0; i < versions.count; i++)
        strings_add_once(warnings, format(arena, "the runs on %s had different versions of the %s",
                                          target, versions.items[i]));
    return true;
}

static bool have_same_inputs(const ResultEntry *ours, const ResultEntry *theirs)
{
    Arena scratch = {0};
    const char *first = result_load(&scratch, ours).inputs;
    const char *second = result_load(&scratch, theirs).inputs;
    bool same = !first || !second || equal(first, second);
    arena_free(&scratch);
    return same;
}

bool mixture_check(const Results *a, const Results *b, Strings *warnings, Error *error)
{
    const json_t *lanes = json_object_get(a->about, "lanes");
    for (size_t i = 0; i < json_array_size(lanes); i++)
        if (!check_lane(a, b, json_array_get(lanes, i), warnings, error))
            return false;
    for (EACH(const ResultEntry, cell, a->cells, a->count)) {
        const ResultEntry *twin = results_twin(b, cell);
        if (twin && !have_same_inputs(cell, twin))
            return fail(error,
                        "mismatched shards: %s and %s ran different versions of %s, or of its "
                        "files; run them on one tree",
                        a->folder, b->folder, cell->name);
    }
    return true;
}
