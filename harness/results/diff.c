#include "results/diff.h"

#include "results/carried.h"
#include "results/migrate.h"
#include "results/steps.h"

typedef struct {
    Arena *arena;
    const Results *before, *after;
    Results carried; // by `before`
    bool same_target;
} Comparison;

const char *change_name(ChangeKind kind)
{
    static const char *const names[CHANGE_COUNT] = {"regressed",      "lost",     "new-failing",
                                                    "new-unresolved", "unmended", "fixed",
                                                    "further",        "milder",   "added"};
    return names[kind];
}

int diff_exit_status(const Diff *diff)
{
    if (diff->of[CHANGE_REGRESSED] || diff->of[CHANGE_LOST] || diff->of[CHANGE_NEW_FAILING] ||
        diff->of[CHANGE_UNMENDED])
        return 1;
    return diff->of[CHANGE_NEW_UNRESOLVED] || diff->has_gaps ? 3 : 0;
}

// A holder that is BLOCKED by its parts has passed as far as it is itself concerned.
static bool passed(const ResultEntry *cell)
{
    return result_has_verdict(cell) &&
           (!status_blocks(cell->status) || cell->status == STATUS_BLOCKED);
}

static bool differ(const char *was, const char *now)
{
    return was && now && !equal(was, now);
}

// What a diagnosis saw before any experiment. How far those get depends on the machine's load.
static const char *symptom_of(const Result *result)
{
    const Cause *cause = &result->explanation.cause;
    return cause->certainty == CERTAINTY_SYMPTOM ? cause->id : cause->symptom;
}

// A step of its own fails now, where only a part or a watcher had found fault; or an earlier step does.
static bool fails_sooner(const Verdict *was, const Verdict *now)
{
    if (was->follows_parts && !now->follows_parts)
        return true;
    if (was->failure.manner == MANNER_WRONG && !was->failure.ending)
        return now->failure.ending != NULL;
    return steps_compare(was, now) == STEP_EARLIER;
}

// Each step of a script starts the runtime afresh, so progress is compared only within one.
static Advance advance_between(const Result *before, const Result *after)
{
    const Verdict *was = &before->verdict, *now = &after->verdict;
    const Progress *earlier = &before->explanation.progress, *later = &after->explanation.progress;
    StepOrder order = steps_compare(was, now);
    if (order == STEP_SAME)
        return progress_compare(earlier, later);
    if (!earlier->steps || !later->steps)
        return ADVANCE_UNKNOWN;
    if (fails_sooner(was, now))
        return ADVANCE_LESS_FAR;
    return order == STEP_LATER && fails_sooner(now, was) ? ADVANCE_FURTHER : ADVANCE_UNKNOWN;
}

// Of two failures, expected or not. CHANGE_COUNT if their progress does not tell them apart.
static ChangeKind compare_progress(Arena *arena, const ResultEntry *old, const ResultEntry *new,
                                   const char **words)
{
    Arena scratch = {0};
    Result before = result_load(&scratch, old), after = result_load(&scratch, new);
    Advance advance = advance_between(&before, &after);
    ChangeKind kind = CHANGE_COUNT;
    if (advance != ADVANCE_UNKNOWN) {
        kind = advance == ADVANCE_FURTHER ? CHANGE_FURTHER : CHANGE_REGRESSED;
        *words = format(arena, "%s, got %s (from '%s' to '%s')", *words,
                        advance == ADVANCE_FURTHER ? "further" : "less far",
                        text_or(before.explanation.progress.last, "?"),
                        text_or(after.explanation.progress.last, "?"));
    }
    arena_free(&scratch);
    return kind;
}

static bool died_starting(const ResultEntry *cell)
{
    Arena scratch = {0};
    bool died = result_load(&scratch, cell).explanation.progress.steps > 0;
    arena_free(&scratch);
    return died;
}

// Of two failures, expected or not.
static ChangeKind compare_failures(Arena *arena, const ResultEntry *old, const ResultEntry *new,
                                   const char **words)
{
    Arena scratch = {0};
    Result before = result_load(&scratch, old), after = result_load(&scratch, new);
    const Failure *was = &before.verdict.failure, *now = &after.verdict.failure;
    const char *from = manner_name(was->manner), *to = manner_name(now->manner);
    ChangeKind kind = CHANGE_REGRESSED;
    if (fails_sooner(&before.verdict, &after.verdict)) {
        to = "sooner";
    } else if (differ(from, to)) {
        // A case that has stopped building no longer gets as far as it did.
        if (now->manner < was->manner && now->manner != MANNER_BUILD)
            kind = CHANGE_MILDER;
    } else if (differ(was->signal, now->signal) && status_is_red(new->status)) {
        from = was->signal;
        to = now->signal;
    } else if (differ(symptom_of(&before), symptom_of(&after)) && status_is_red(new->status)) {
        from = symptom_of(&before);
        to = symptom_of(&after);
    } else if (!answers_agree(was->answer, now->answer)) {
        to = "other values";
    } else {
        kind = CHANGE_COUNT;
    }
    if (kind != CHANGE_COUNT)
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
    // Whatever has changed is then in the parts.
    if (old->follows_parts && new->follows_parts)
        return CHANGE_COUNT;
    if (passed(new))
        return passed(old) ? CHANGE_COUNT : CHANGE_FIXED;
    if (passed(old)) {
        if (died_starting(new))
            *words = format(comparison->arena, "%s, got less far", *words);
        return CHANGE_REGRESSED;
    }
    ChangeKind kind = CHANGE_COUNT;
    if (comparison->same_target)
        kind = compare_progress(comparison->arena, old, new, words);
    if (kind != CHANGE_COUNT)
        return kind;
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

static bool was_hidden(const Comparison *comparison, const char *target, const ResultEntry *part)
{
    Arena scratch = {0};
    const char *name = part->is_summed ? result_load(&scratch, part).file : NULL;
    const ResultEntry *holder =
        name ? results_find(comparison->before, name, target, part->runtime) : NULL;
    Result stored = holder ? result_load(&scratch, holder) : (Result){0};
    bool hidden = migrate_hides_parts(&stored);
    arena_free(&scratch);
    return hidden;
}

// Whether the runtime, which died as it started on a lower rung, now passes that and dies on this one.
static bool has_climbed(const Comparison *comparison, const ResultEntry *old,
                        const ResultEntry *new)
{
    if (!old || old->status != STATUS_BLOCKED || !comparison->same_target || !died_starting(new))
        return false;
    Arena scratch = {0};
    ResultEntry rung = *old;
    rung.name = text_or(result_load(&scratch, old).verdict.rung, "");
    const ResultEntry *was = results_twin(comparison->before, &rung),
                      *now = results_twin(comparison->after, &rung);
    arena_free(&scratch);
    return was && now && died_starting(was) && passed(now);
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
    if (!last && has_climbed(comparison, old, new)) {
        change->words = format(arena, "%s, got further (the rung below now passes)", change->words);
        return CHANGE_FURTHER;
    }
    if (last || !status_is_unexpected(new->status) || was_hidden(comparison, target, new))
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
    // Most cells of a large run are these, and describing them would cost more than the rest.
    if (old && new && old->status == STATUS_PASS &&new->status == STATUS_PASS &&
        old->route == new->route)
        return CHANGE_COUNT;
    change->words = describe(comparison->arena, old, new);
    if (old && new &&result_has_verdict(old) && result_has_verdict(new))
        return compare_verdicts(comparison, old, new, &change->words);
    if (result_has_verdict(old))
        return CHANGE_LOST;
    if (!new)
        return CHANGE_COUNT;
    if (result_has_verdict(new))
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

// What a nightly run stays red for. The user can mend each of these, or list it.
static bool is_amiss(const ResultEntry *cell)
{
    return status_is_red(cell->status) || cell->status == STATUS_UNRESOLVED ||
           cell->excuse == EXCUSE_NOT_SET_UP;
}

// Whether the cell is still worse than it was before it went red.
static bool is_unmended(const Comparison *comparison, const Results *unmended, Change *change)
{
    const ResultEntry *now = change->after;
    const ResultEntry *good = now ? results_twin(unmended, now) : NULL;
    if (!good || !is_amiss(now))
        return false;
    const char *words = describe(comparison->arena, good, now);
    if (status_is_red(now->status) &&
        compare_verdicts(comparison, good, now, &words) != CHANGE_REGRESSED)
        return false;
    change->words = format(comparison->arena, "still %s", status_name(now->status));
    return true;
}

// Reports show a holder in place of the parts that it sums, so it regresses with them.
static void add_holders(const Comparison *comparison, const Results *after, Change **all,
                        size_t *count)
{
    Arena scratch = {0};
    bool *is_listed = arena_alloc(&scratch, after->count + 1);
    size_t found = *count;
    for (EACH(const Change, change, *all, found))
        if (change->after && change->kind <= CHANGE_NEW_FAILING)
            is_listed[change->after - after->cells] = true;
    for (size_t i = 0; i < found; i++) {
        const ResultEntry *part = (*all)[i].after;
        if (!part || !part->is_summed || (*all)[i].kind > CHANGE_NEW_FAILING)
            continue;
        const char *name = result_load(&scratch, part).file;
        const ResultEntry *holder =
            name ? results_find(after, name, part->target, part->runtime) : NULL;
        if (!holder || is_listed[holder - after->cells] || !comparison->same_target)
            continue;
        is_listed[holder - after->cells] = true;
        const ResultEntry *old =
            results_find(comparison->before, name, part->target, part->runtime);
        *APPEND(comparison->arena, *all, *count) =
            (Change){CHANGE_REGRESSED, old, holder,
                     format(comparison->arena, "%s (a part of it is worse)",
                            describe(comparison->arena, old, holder))};
    }
    arena_free(&scratch);
}

Diff results_diff(Arena *arena, const Results *before, const Results *after, DiffScope scope)
{
    Change *all = NULL;
    size_t count = 0;
    Diff diff = {.versions.arena = arena,
                 .warnings.arena = arena,
                 .has_gaps = results_gaps(arena, after).count > 0};
    Results unmended = carried_read(arena, after, "unmended");
    Comparison comparison = {arena, before, after, carried_read(arena, before, "carried"),
                             !scope.before_target};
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
        if (is_old && !other && scope.leaves_out &&
            scope.leaves_out(scope.context, before, after, own))
            continue;
        Change change = {.before = is_old ? own : NULL, .after = is_old ? other : own};
        change.kind = classify(&comparison, mine ? scope.before_target : own->target, &change);
        if (change.kind == CHANGE_NEW_FAILING && !change.before && scope.came_by_chance &&
            scope.came_by_chance(scope.context, before, own))
            change.kind = CHANGE_ADDED;
        if (change.kind > CHANGE_UNMENDED && !mine && is_unmended(&comparison, &unmended, &change))
            change.kind = CHANGE_UNMENDED;
        if (change.kind != CHANGE_COUNT)
            *APPEND(arena, all, count) = change;
    }
    add_holders(&comparison, after, &all, &count);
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
    results_free(&unmended);
    return diff;
}

// A new cell is held to passing.
static void note_good_verdict(Arena *arena, json_t *list, const Results *carried,
                              const Change *change)
{
    const ResultEntry *now = change->after, *was = change->before;
    if (!result_has_verdict(was))
        was = results_twin(carried, now);
    Result good = result_load(arena, was ? was : now);
    if (!was)
        good.verdict = (Verdict){0};
    carried_add(list, &good);
}

void diff_note_unmended(Results *run, const Results *baseline, DiffScope scope)
{
    Arena scratch = {0};
    Results earlier = carried_read(&scratch, baseline, "unmended");
    Results carried = carried_read(&scratch, baseline, "carried");
    Comparison comparison = {&scratch, baseline, run, carried, true};
    json_t *list = json_array();
    for (EACH(const ResultEntry, good, earlier.cells, earlier.count)) {
        Change change = {.after = results_twin(run, good)};
        if (!result_has_verdict(change.after) || is_unmended(&comparison, &earlier, &change))
            json_array_append_new(list, result_as_stored(good));
    }
    Diff diff = results_diff(&scratch, baseline, run, scope);
    for (EACH(const Change, change, diff.changes, diff.count)) {
        const ResultEntry *now = change->after;
        if (change->kind < CHANGE_UNMENDED && now && is_amiss(now) && !results_twin(&earlier, now))
            note_good_verdict(&scratch, list, &carried, change);
    }
    json_object_set_new(run->about, "unmended", list);
    results_free(&earlier);
    results_free(&carried);
    arena_free(&scratch);
}
