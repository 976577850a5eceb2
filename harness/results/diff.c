#include "results/diff.h"

#include "base/path.h"

const char *change_name(ChangeKind kind)
{
    return (const char *[]){"regressed", "lost", "fixed", "added"}[kind];
}

bool diff_is_bad(const Diff *diff)
{
    return diff->of[CHANGE_REGRESSED] || diff->of[CHANGE_LOST];
}

static bool ran(const ResultEntry *cell)
{
    return cell->status != STATUS_UNSUPPORTED && cell->status != STATUS_BLOCKED &&
           cell->status != STATUS_UNRESOLVED;
}

static bool is_red(const ResultEntry *cell)
{
    return cell->status == STATUS_FAIL || cell->status == STATUS_TIMEOUT;
}

static bool passed(const ResultEntry *cell)
{
    return ran(cell) && !status_blocks(cell->status);
}

static const char *cause_of(Arena *arena, const ResultEntry *cell)
{
    Arena scratch = {0};
    const char *id = copy(arena, result_load(&scratch, cell).verdict.explanation.cause.id);
    arena_free(&scratch);
    return id;
}

// CHANGE_COUNT if nothing changed that matters.
static ChangeKind classify(Arena *arena, Change *change, bool same_target)
{
    const ResultEntry *old = change->before, *new = change->after;
    change->words = format(arena, "%s -> %s", old ? status_name(old->status) : "absent",
                           new ? status_name(new->status) : "gone");
    if (!old)
        return CHANGE_ADDED;
    if (!new)
        return ran(old) ? CHANGE_LOST : CHANGE_COUNT;
    if (old->route != new->route)
        change->words = format(arena, "%s on %s -> %s on %s", status_name(old->status),
                               old->route->name, status_name(new->status), new->route->name);
    if (ran(old) && (!ran(new) || (same_target && new->route->fidelity < old->route->fidelity)))
        return CHANGE_LOST;
    if (ran(old) && !is_red(old) && is_red(new))
        return CHANGE_REGRESSED;
    if (status_blocks(old->status) && passed(new))
        return CHANGE_FIXED;
    if (!ran(old) && ran(new))
        return CHANGE_ADDED;
    const char *was = is_red(old) && is_red(new) ? cause_of(arena, old) : NULL;
    const char *now = was ? cause_of(arena, new) : NULL;
    if (!now || equal(was, now))
        return CHANGE_COUNT;
    change->words = format(arena, "%s (%s) -> %s (%s)", status_name(old->status), was,
                           status_name(new->status), now);
    return CHANGE_REGRESSED;
}

static void compare_versions(const Results *before, const Results *after, DiffScope scope,
                             Strings *lines)
{
    const json_t *lanes = json_object_get(after->about, "lanes");
    for (size_t i = 0; i < json_array_size(lanes); i++) {
        const json_t *lane = json_array_get(lanes, i);
        const char *target = json_get_text(lane, "target", ""), *tool;
        const json_t *old = results_lane(before, scope.before_target ? scope.before_target : target,
                                         json_get_text(lane, "runtime", ""));
        json_t *version;
        json_object_foreach(json_object_get(lane, "versions"), tool, version)
        {
            const char *was = json_get_text(json_object_get(old, "versions"), tool, NULL);
            if (was && json_is_string(version) && !equal(was, json_string_value(version)) &&
                (!scope.after_target || equal(target, scope.after_target)))
                strings_add_once(lines, format(lines->arena, "%s %s: %s -> %s", target, tool, was,
                                               json_string_value(version)));
        }
    }
}

static bool was_left_out(Arena *arena, const Results *before, const Results *after,
                         const ResultEntry *old)
{
    const char *source = result_load(arena, old).source;
    return !results_lane(after, old->target, NULL) ||
           (source &&
            is_file(path_join(arena, json_get_text(before->about, "folder", "."), source)));
}

Diff results_diff(Arena *arena, const Results *before, const Results *after, DiffScope scope)
{
    Change *all = NULL;
    size_t count = 0;
    Diff diff = {.versions.arena = arena};
    for (size_t i = 0; i < before->count + after->count; i++) {
        bool is_old = i < before->count;
        const ResultEntry *own = is_old ? &before->cells[i] : &after->cells[i - before->count];
        const char *mine = is_old ? scope.before_target : scope.after_target,
                   *theirs = is_old ? scope.after_target : scope.before_target;
        const ResultEntry *other = results_find(is_old ? after : before, own->name,
                                                theirs ? theirs : own->target, own->runtime);
        if (mine && !equal(own->target, mine))
            continue;
        if (!is_old && other)
            continue;
        if (is_old && !other && scope.partial && was_left_out(arena, before, after, own))
            continue;
        Change change = {.before = is_old ? own : NULL, .after = is_old ? other : own};
        change.kind = classify(arena, &change, !mine);
        if (change.kind != CHANGE_COUNT)
            *APPEND(arena, all, count) = change;
    }
    for (ChangeKind kind = 0; kind < CHANGE_COUNT; kind++)
        for (size_t i = 0; i < count; i++)
            if (all[i].kind == kind) {
                *APPEND(arena, diff.changes, diff.count) = all[i];
                diff.of[kind]++;
            }
    compare_versions(before, after, scope, &diff.versions);
    return diff;
}
