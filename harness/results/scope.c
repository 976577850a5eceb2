#include "results/scope.h"

#include "base/path.h"

#include <string.h>

// In these three, a run that names none leaves out only what the baseline had to name to get.
static bool leaves_out_target(const Scope *scope, const Results *after, const ResultEntry *old)
{
    const Strings *named = &scope->after->targets;
    const LaneOptions *lane = &scope->before->lane;
    if (named->count)
        return !strings_have(named, old->target) && !strings_have(named, "all");
    bool was_named = scope->before->targets.count || paired_with(&lane->hosts, old->target) ||
                     paired_with(&lane->shells, old->target) ||
                     paired_with(&lane->images, old->target);
    return was_named && !results_lane(after, old->target, NULL);
}

static bool leaves_out_runtime(const Scope *scope, const ResultEntry *old)
{
    const Strings *named = &scope->after->runtimes;
    if (!named->count)
        return scope->before->runtimes.count;
    bool is_variant = strchr(old->runtime, ':');
    return !strings_have(named, old->runtime) && (is_variant || !strings_have(named, "all"));
}

static bool is_within(const char *path, const char *folder)
{
    return path && (equal(path, folder) || path_below(path, folder));
}

static bool leaves_out_case(Arena *arena, const Scope *scope, const ResultEntry *old,
                            const char *source)
{
    const Strings *paths = &scope->after->paths;
    if (!paths->count)
        return scope->before->paths.count;
    for (size_t i = 0; i < paths->count; i++) {
        // A path that does not exist here is one below cases/.
        const char *real = path_real(arena, paths->items[i]);
        const char *given = real ? real : paths->items[i], *own = real ? source : old->name;
        if (is_within(own, given))
            return false;
    }
    return true;
}

// Where the case's file is today, or NULL. The baseline's folder may be another checkout, which says
// nothing of this one.
static const char *find_source(Arena *arena, const Scope *scope, const Results *before,
                               const Results *after, const Result *result)
{
    const char *here = result_source_path(arena, after, result);
    if (!here || path_exists(here))
        return here ? path_real(arena, here) : NULL;
    const char *then = json_get_text(before->about, "folder", "."),
               *now = json_get_text(after->about, "folder", ".");
    bool is_same_tree = is_within(now, then) || is_within(then, now);
    for (EACH(const char *, path, scope->after->paths.items, scope->after->paths.count))
        is_same_tree |= is_within(path_real(arena, *path), then);
    return is_same_tree ? path_real(arena, result_source_path(arena, before, result)) : NULL;
}

bool scope_leaves_out(const void *context, const Results *before, const Results *after,
                      const ResultEntry *old)
{
    const Scope *scope = context;
    const Selection *asked = scope->after;
    if (!asked->paths.count && !asked->targets.count && !asked->runtimes.count &&
        !asked->shard_count)
        return false;
    if (leaves_out_target(scope, after, old))
        return true;
    Arena scratch = {0};
    Result result = result_load(&scratch, old);
    // A part is asked for with its holder.
    const ResultEntry *file =
        result.file ? results_find(before, result.file, old->target, old->runtime) : NULL;
    if (file) {
        old = file;
        result = result_load(&scratch, file);
    }
    const char *source = find_source(&scratch, scope, before, after, &result);
    bool left_out =
        source &&
        (leaves_out_runtime(scope, old) || leaves_out_case(&scratch, scope, old, source) ||
         !selection_has_in_shard(asked, old->name, old->target, old->runtime));
    arena_free(&scratch);
    return left_out;
}
