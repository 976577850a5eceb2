#include "results/diff.h"

#include "results/carried.h"

typedef struct {
    Arena *arena;
    const Results *before;
    Results carried; // by `before`
    bool same_target;
} Comparison;

const char *change_name(ChangeKind kind)
{
    static const char *const names[CHANGE_COUNT] = {
        "regressed", "lost", "new-failing", "new-unresolved", "fixed", "milder", "added"};
    return names[kind];
}

int diff_exit_status(const Diff *diff, bool strict)
{
    if (diff->of[CHANGE_REGRESSED] || diff->of[CHANGE_LOST])
        return 1;
    if (strict && diff->of[CHANGE_NEW_FAILING])
        return 1;
    return diff->of[CHANGE_NEW_UNRESOLVED] ? 3 : 0;
}

static bool ran(const ResultEntry *cell)
{
    return cell && status_is_verdict(cell->status);
}

static bool passed(const ResultEntry *cell)
{
    return ran(cell) && !status_blocks(cell->status);
}

// One run may have found the deeper cause of what the other saw only as a symptom.
static bool has_other_cause(const Cause *was, const Cause *now)
{
    return was->id && now->id && !equal(was->id, now->id) && !equal(was->id, now->symptom) &&
           !equal(was->symptom, now->id);
}

static bool differ(const char *was, const char *now)
{
    return was && now && !equal(was, now);
}

// Of two failures, expected or not.
static ChangeKind compare_failures(Arena *arena, const ResultEntry *old, const ResultEntry *new,
                                   const char **words)
{
    Arena scratch = {0};
    Verdict was = result_load(&scratch, old).verdict, now = result_load(&scratch, new).verdict;
    bool both_red = status_is_red(old->status) && status_is_red(new->status);
    const char *from = NULL, *to = NULL;
    ChangeKind kind = CHANGE_REGRESSED;
    if (both_red && has_other_cause(&was.explanation.cause, &now.explanation.cause)) {
        from = was.explanation.cause.id;
        to = now.explanation.cause.id;
    } else if (differ(manner_name(was.failure.manner), manner_name(now.failure.manner))) {
        from = manner_name(was.failure.manner);
        to = manner_name(now.failure.manner);
        // A case that has stopped building no longer gets as far as it did.
        if (now.failure.manner < was.failure.manner && now.failure.manner != MANNER_BUILD)
            kind = CHANGE_MILDER;
    } else if (both_red && differ(was.failure.signal, now.failure.signal)) {
        from = was.failure.signal;
        to = now.failure.signal;
    } else {
        kind = CHANGE_COUNT;
    }
    if (from)
        *words = format(arena, "%s (%s) -> %s (%s)", status_name(old->status), from,
                        status_name(new->status), to);
    arena_free(&scratch);
    return kind;
}

static ChangeKind compare_verdicts(const Comparison *comparison, const ResultEntry *old,
                                   const ResultEntry *new, const char **words)
{
    if (comparison->same_target && new->route->fidelity < old->route->fidelity)
        return CHANGE_LOST;
    if (passed(old))
        return passed(new) ? CHANGE_COUNT : CHANGE_REGRESSED;
    if (passed(new))
        return CHANGE_FIXED;
    if (old->status == STATUS_XFAIL && status_is_red(new->status))
        return CHANGE_REGRESSED;
    return compare_failures(comparison->arena, old, new, words);
}

static const char *describe(Arena *arena, const ResultEntry *old, const ResultEntry *new)
{
    if (old && new && old->route != new->route)
        return format(arena, "%s on %s -> %s on %s", status_name(old->status), old->route->name,
                      status_name(new->status), new->route->name);
    return format(arena, "%s -> %s", old ? status_name(old->status) : "absent",
                  new ? status_name(new->status) : "gone");
}

// The cell has a verdict now, and the baseline has none for it. `target` is the baseline's.
static ChangeKind classify_arrival(const Comparison *comparison, const char *target, Change *change)
{
    Arena *arena = comparison->arena;
    const ResultEntry *old = change->before, *new = change->after;
    const ResultEntry *last = results_find(&comparison->carried, new->name, target, new->runtime);
    if (last) {
        const char *words = describe(arena, last, new);
        ChangeKind kind = compare_verdicts(comparison, last, new, &words);
        change->words =
            format(arena, "%s (%s in between)", words, old ? status_name(old->status) : "absent");
        // A cell that was only left out has not come back from anything.
        if (kind != CHANGE_COUNT || !old)
            return kind;
    }
    if (old && old->status == STATUS_BLOCKED && passed(new))
        return CHANGE_FIXED;
    if (last || !status_is_unexpected(new->status))
        return CHANGE_ADDED;
    // With nothing to show that it failed before, it may have passed.
    bool is_unknown =
        old ? old->status == STATUS_UNRESOLVED : results_missing(comparison->before) > 0;
    return is_unknown && status_is_red(new->status) ? CHANGE_REGRESSED : CHANGE_NEW_FAILING;
}

// CHANGE_COUNT if nothing changed that matters.
static ChangeKind classify(const Comparison *comparison, const char *target, Change *change)
{
    const ResultEntry *old = change->before, *new = change->after;
    change->words = describe(comparison->arena, old, new);
    if (ran(old) && ran(new))
        return compare_verdicts(comparison, old, new, &change->words);
    if (ran(old))
        return CHANGE_LOST;
    if (!new)
        return CHANGE_COUNT;
    if (ran(new))
        return classify_arrival(comparison, target, change);
    if (!old && results_find(&comparison->carried, new->name, target, new->runtime))
        return CHANGE_LOST;
    if (new->status == STATUS_UNRESOLVED && (!old || old->status != STATUS_UNRESOLVED))
        return CHANGE_NEW_UNRESOLVED;
    return old ? CHANGE_COUNT : CHANGE_ADDED;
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

static void warn_if_unfinished(const Results *run, const char *consequence, Strings *warnings)
{
    if (results_missing(run))
        strings_add(warnings, format(warnings->arena,
                                     "%s is unfinished: it was interrupted, and has no result for "
                                     "%zu of its cells%s",
                                     run->folder, results_missing(run), consequence));
}

Diff results_diff(Arena *arena, const Results *before, const Results *after, DiffScope scope)
{
    Change *all = NULL;
    size_t count = 0;
    Diff diff = {.versions.arena = arena, .warnings.arena = arena};
    Comparison comparison = {arena, before, carried_read(arena, before), !scope.before_target};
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
        if (is_old && !other && scope.asked && scope_leaves_out(scope.asked, before, after, own))
            continue;
        Change change = {.before = is_old ? own : NULL, .after = is_old ? other : own};
        change.kind = classify(&comparison, mine ? scope.before_target : own->target, &change);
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
    warn_if_unfinished(before, "; a failure that it knows nothing of counts as a regression",
                       &diff.warnings);
    warn_if_unfinished(after, "", &diff.warnings);
    results_free(&comparison.carried);
    return diff;
}
