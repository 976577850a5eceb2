#include "suite/plan.h"

#include "base/hash.h"
#include "base/path.h"
#include "suite/expression.h"
#include "suite/feature_slip.h"
#include "suite/hooks.h"
#include "suite/test_suite.h"

#include <inttypes.h>
#include <string.h>

typedef struct {
    const Suite *suite;
    const Selection *selection;
    Catalogue catalogue;
    Arena scratch;
    Plan *plan;
    Lane **lanes;
    size_t lane_count;
    size_t **cell_of; // for each lane and catalogue entry, its cell's index plus one
    uint64_t fingerprint;
    Strings targets; // that have a selected cell, in any shard
    Error *error;
} Planner;

static bool is_default(const Definition *definition)
{
    return definition->problem || settings_flag(&definition->general, KEY_DEFAULT);
}

// `host` leads, as the column that the others are compared with.
static Strings chosen_names(Arena *arena, const Strings *asked, const Definitions *all)
{
    Strings names = {.arena = arena};
    bool everything = strings_have(asked, "all");
    for (int pass = 0; pass < 2 && (everything || !asked->count); pass++)
        for (size_t i = 0; i < all->count; i++)
            if (equal(all->items[i].name, "host") == !pass &&
                (everything || is_default(&all->items[i])))
                strings_add(&names, all->items[i].name);
    for (size_t i = 0; i < asked->count; i++)
        if (!equal(asked->items[i], "all"))
            strings_add_once(&names, asked->items[i]);
    return names;
}

// The index of the lane, made if it is new; SIZE_MAX on an error.
static size_t find_lane(Planner *planner, const Definition *target, const char *runtime)
{
    for (size_t i = 0; i < planner->lane_count; i++)
        if (planner->lanes[i]->target == target && equal(planner->lanes[i]->label, runtime))
            return i;
    Lane *lane = arena_alloc(planner->suite->arena, sizeof *lane);
    if (!lane_make(planner->suite, target, runtime, &planner->selection->lane, lane,
                   planner->error))
        return SIZE_MAX;
    if (!equal(lane->label, runtime))
        return find_lane(planner, target, lane->label);
    size_t count = planner->lane_count;
    *APPEND(&planner->scratch, planner->cell_of, count) = NULL;
    *APPEND(planner->suite->arena, planner->lanes, planner->lane_count) = lane;
    return planner->lane_count - 1;
}

// A runtime's name may follow a target's and a colon. The targets that are named go to `named`.
static bool check_pairs(Planner *planner, const Strings *pairs, Noun noun, const char *usage,
                        Strings *named)
{
    for (size_t i = 0; i < pairs->count; i++) {
        const char *pair = pairs->items[i], *equals = strchr(pair, '=');
        if (!equals || !equals[1])
            return fail(planner->error, "'%s' is not of the form %s", pair, usage);
        char *name = copy_bytes(&planner->scratch, pair, (size_t)(equals - pair));
        char *colon = noun == RUNTIME ? strchr(name, ':') : NULL;
        if (colon)
            *colon = '\0';
        if (!suite_find(planner->suite, colon ? TARGET : noun, name, planner->error))
            return false;
        if (colon && !suite_find(planner->suite, RUNTIME, colon + 1, planner->error))
            return false;
        if (named && (colon || noun == TARGET))
            strings_add_once(named, name);
    }
    return true;
}

// A runtime that is named with no variant may bring others beside its default one.
static bool add_variants(Planner *planner, const Definition *target, const char *runtime)
{
    Arena *arena = planner->suite->arena;
    size_t index = find_lane(planner, target, runtime);
    if (index == SIZE_MAX || strchr(runtime, ':'))
        return index != SIZE_MAX;
    Strings others = settings_words(arena, &planner->lanes[index]->settings, KEY_WITH_VARIANTS);
    for (EACH(const char *, other, others.items, others.count))
        if (find_lane(planner, target, format(arena, "%s:%s", runtime, *other)) == SIZE_MAX)
            return false;
    return true;
}

static bool is_suite_name(const char *name)
{
    return *name && !name[strspn(name, "abcdefghijklmnopqrstuvwxyz")];
}

static bool add_lanes(Planner *planner, const Strings *runtimes)
{
    const Suite *suite = planner->suite;
    const LaneOptions *options = &planner->selection->lane;
    Strings targets = chosen_names(suite->arena, &planner->selection->targets, &suite->targets);
    // Without -t, a target that is given a host or a build is wanted, even if it is not a default one.
    Strings *wanted = planner->selection->targets.count ? NULL : &targets;
    if (!check_pairs(planner, &options->runtime_roots, RUNTIME,
                     "--runtime-root [TARGET:]NAME=PREFIX", wanted))
        return false;
    if (!check_pairs(planner, &options->hosts, TARGET, "--host TARGET=DEST", wanted))
        return false;
    if (!check_pairs(planner, &options->shells, TARGET, "--shell TARGET=COMMAND", wanted))
        return false;
    if (!check_pairs(planner, &options->images, TARGET, "--image TARGET=FILE", wanted))
        return false;
    if (options->debian_suite && !is_suite_name(options->debian_suite))
        return fail(planner->error, "--debian-suite needs a release's name, such as trixie");
    if (options->ssh_config && !path_exists(options->ssh_config))
        return fail(planner->error, "--ssh-config %s: there is no such file", options->ssh_config);
    for (size_t i = 0; i < targets.count; i++) {
        const Definition *target = suite_find(suite, TARGET, targets.items[i], planner->error);
        if (!target)
            return false;
        for (size_t j = 0; j < runtimes->count; j++)
            if (!add_variants(planner, target, runtimes->items[j]))
                return false;
    }
    return true;
}

// Of the runtimes that share an extension, -r chooses.
static bool runs_under(const Planner *planner, const Case *subject, const Definition *runtime)
{
    if (subject->each_runtime) {
        Key key = equal(subject->each_runtime, "abi") ? KEY_ABI : KEY_CODEGEN;
        const Setting *joined = settings_find(&runtime->general, key);
        return joined && *joined->value;
    }
    size_t length = strcspn(subject->runtime, ":");
    if (strlen(runtime->name) == length && starts_with(subject->runtime, runtime->name))
        return true;
    return planner->selection->runtimes.count && runtime_claims(runtime, subject->path);
}

// A folder may hold helper scripts in such a runtime's language, which are no cases.
static bool is_passed_over(const Planner *planner, const Entry *entry)
{
    if (planner->selection->runtimes.count || entry->is_named)
        return false;
    const Definition *runtime =
        suite_find(planner->suite, RUNTIME, entry->subject.runtime, planner->error);
    return runtime && settings_flag(&runtime->general, KEY_ONLY_ON_REQUEST);
}

// The index of the cell, added after its prerequisites if it is new; SIZE_MAX on an error.
static size_t add_cell(Planner *planner, const Entry *entry, size_t lane_index)
{
    Arena *arena = planner->suite->arena;
    Plan *plan = planner->plan;
    const Lane *lane = planner->lanes[lane_index];
    if (!planner->cell_of[lane_index])
        planner->cell_of[lane_index] =
            arena_alloc(&planner->scratch, planner->catalogue.count * sizeof(size_t));
    size_t *known = &planner->cell_of[lane_index][entry->index];
    if (*known)
        return *known - 1;
    Cell cell = {.subject = &entry->subject, .lane = lane, .is_only_needed = true};
    for (size_t i = 0; i < entry->need_count; i++) {
        const Case *need = &entry->needs[i]->subject;
        bool is_own = runs_under(planner, need, lane->runtime);
        if (!is_own && entry->subject.each_runtime)
            continue;
        size_t other = is_own ? lane_index : find_lane(planner, lane->target, need->runtime);
        size_t needed = other == SIZE_MAX ? other : add_cell(planner, entry->needs[i], other);
        if (needed == SIZE_MAX)
            return needed;
        *APPEND(arena, cell.needs, cell.need_count) = needed;
    }
    *APPEND(arena, plan->cells, plan->cell_count) = cell;
    *known = plan->cell_count;
    return *known - 1;
}

static uint64_t hash_cell(const char *name, const char *target, const char *runtime)
{
    return hash_text(hash_text(hash_text(0, name), target), runtime);
}

bool selection_has_in_shard(const Selection *selection, const char *name, const char *target,
                            const char *runtime)
{
    return !selection->shard_count ||
           hash_cell(name, target, runtime) % selection->shard_count == selection->shard - 1;
}

// Also counts the cell into the fingerprint of the whole selection.
static bool is_in_shard(Planner *planner, const Entry *entry, const Lane *lane)
{
    const char *name = entry->subject.name, *target = lane->target->name;
    planner->fingerprint += hash_text(hash_cell(name, target, lane->label), lane->route->name);
    strings_add_once(&planner->targets, target);
    return selection_has_in_shard(planner->selection, name, target, lane->label);
}

static bool add_cells(Planner *planner)
{
    Plan *plan = planner->plan;
    size_t chosen = planner->lane_count;
    planner->targets.arena = &planner->scratch;
    for (size_t lane = 0; lane < chosen; lane++)
        for (size_t i = 0; i < planner->catalogue.count; i++) {
            const Entry *entry = planner->catalogue.entries[i];
            if (!entry->selected ||
                !runs_under(planner, &entry->subject, planner->lanes[lane]->runtime))
                continue;
            if (!is_in_shard(planner, entry, planner->lanes[lane]))
                continue;
            size_t place = add_cell(planner, entry, lane);
            if (place == SIZE_MAX)
                return false;
            plan->cells[place].is_only_needed = false;
        }
    for (size_t lane = 0; lane < planner->lane_count; lane++)
        if (planner->cell_of[lane])
            *APPEND(planner->suite->arena, plan->lanes, plan->lane_count) = planner->lanes[lane];
    Arena *arena = planner->suite->arena;
    plan->fingerprint = format(arena, "%016" PRIx64, planner->fingerprint);
    plan->targets = strings_join(arena, &planner->targets, " ");
    if (planner->selection->shard_count)
        plan->shard =
            format(arena, "%zu/%zu", planner->selection->shard, planner->selection->shard_count);
    if (!planner->targets.count)
        return fail(planner->error,
                    "no case is selected; `bringup list` shows the cases and runtimes");
    return true;
}

// Without -r, a path selects its cases whether or not their runtime is in the default run.
static Strings runtimes_of_cases(Planner *planner)
{
    const Selection *selection = planner->selection;
    Arena *arena = planner->suite->arena;
    Strings names = chosen_names(arena, &selection->runtimes, &planner->suite->runtimes);
    if (selection->runtimes.count)
        return names;
    Strings used = {.arena = arena};
    for (size_t i = 0; i < planner->catalogue.count; i++) {
        Entry *entry = planner->catalogue.entries[i];
        if (is_passed_over(planner, entry))
            entry->selected = false;
        if (entry->selected &&
            (selection->paths.count || strings_have(&names, entry->subject.runtime)))
            strings_add_once(&used, entry->subject.runtime);
        for (size_t j = 0; entry->selected && entry->subject.each_runtime && j < names.count; j++)
            if (runs_under(planner, &entry->subject,
                           suite_find(planner->suite, RUNTIME, names.items[j], planner->error)))
                strings_add_once(&used, names.items[j]);
    }
    strings_sort(&used);
    return used;
}

// A condition on a feature that is never true would pass a case over in silence, for good.
static void check_feature(Planner *planner, Case *subject, int line, const char *name,
                          const Strings *known)
{
    Arena *arena = planner->suite->arena;
    if (strings_have(known, name) || feature_is_open(name))
        return;
    const char *meant = feature_meant(name, known);
    const char *complaint = format(arena, "nothing declares the feature '%s'", name);
    if (meant) {
        case_set_problem(
            arena, subject, line, 1,
            format(arena, "%s; did you mean '%s'? If not, write {{%s}}", complaint, meant, name));
    } else if (!starts_with_any(name, WORDS("debian=", "system-"))) {
        strings_add(&planner->plan->warnings,
                    format(arena,
                           "%s:%d:1: %s; add it to 'features' in an INI file, or give --feature",
                           path_shown(arena, subject->path), line, complaint));
    }
}

static void check_conditions(Planner *planner, Case *subject, const Strings *known)
{
    Arena scratch = {0};
    for (EACH(const Directive, condition, subject->directives, subject->directive_count)) {
        Strings names = {.arena = &scratch};
        if (directive_is_condition(condition) && !subject->problem)
            expression_check(condition->text, &names, planner->error);
        if (condition->bug_in && !subject->problem)
            expression_check(condition->bug_in, &names, planner->error);
        for (EACH(const char *, name, names.items, names.count))
            check_feature(planner, subject, condition->line, *name, known);
    }
    arena_free(&scratch);
}

static bool check_features(Planner *planner)
{
    Strings known = suite_declared_features(planner->suite), *warnings = &planner->plan->warnings;
    for (size_t i = 0, count = known.count; i < count; i++)
        if (starts_with(known.items[i], "os="))
            strings_add(&known,
                        format(&planner->scratch, "system-%s", known.items[i] + strlen("os=")));
    strings_add_all(&known, WORDS("false", "debian=bookworm", "debian=trixie"));
    strings_add_all(&known, planner->selection->lane.features.items);
    for (size_t i = 0; i < planner->catalogue.count; i++)
        check_conditions(planner, &planner->catalogue.entries[i]->subject, &known);
    if (planner->selection->strict && warnings->count)
        return fail_with_message(planner->error, strings_join(&planner->scratch, warnings, "\n"),
                                 true);
    return true;
}

bool plan_make(const Suite *suite, const Selection *selection, Plan *plan, Error *error)
{
    *plan = (Plan){.warnings.arena = suite->arena, .selection = selection};
    Planner planner = {.suite = suite, .selection = selection, .plan = plan, .error = error};
    if (!catalogue_make(suite, &selection->paths, &planner.catalogue, error))
        return false;
    Strings runtimes = runtimes_of_cases(&planner);
    bool good = add_lanes(&planner, &runtimes);
    if (good)
        good = add_cells(&planner);
    if (good)
        good = check_features(&planner);
    arena_free(&planner.scratch);
    return good;
}

bool plan_lanes(const Suite *suite, const Selection *selection, Plan *plan, Error *error)
{
    Planner planner = {.suite = suite, .selection = selection, .plan = plan, .error = error};
    Strings runtimes = chosen_names(suite->arena, &selection->runtimes, &suite->runtimes);
    bool good = add_lanes(&planner, &runtimes);
    Strings declared = suite_declared_features(suite);
    for (size_t i = 0; i < planner.lane_count; i++)
        planner.lanes[i]->declared = declared;
    *plan =
        (Plan){.lanes = planner.lanes, .lane_count = planner.lane_count, .selection = selection};
    arena_free(&planner.scratch);
    return good;
}

static const char *describe_requirement(Arena *arena, const Lane *lane, const Directive *condition)
{
    Strings names = {.arena = arena};
    // It was checked when the case was read; this only collects the names.
    expression_check(condition->text, &names, &(Error){0});
    for (size_t i = 0; i < names.count; i++)
        if (starts_with(names.items[i], "hook=") && !strings_have(&lane->features, names.items[i]))
            return format(arena, "missing hook: %s%s%s",
                          hooks_advice(arena, &lane->settings, lane->target->path,
                                       names.items[i] + strlen("hook=")),
                          condition->reason ? "; " : "", text_or(condition->reason, ""));
    return condition->reason ? condition->reason : format(arena, "requires %s", condition->text);
}

const char *cell_unsupported(Arena *arena, const Cell *cell)
{
    const Lane *lane = cell->lane;
    if (lane->unavailable)
        return lane->unavailable;
    if (*test_suite_get(cell->subject->tests, SUITE_UNSUPPORTED, &lane->features))
        return test_suite_get(cell->subject->tests, SUITE_UNSUPPORTED, &lane->features);
    const Directive *condition =
        case_condition(cell->subject, DIRECTIVE_UNSUPPORTED, &lane->features);
    if (condition)
        return condition->reason ? condition->reason
                                 : format(arena, "unsupported where %s", condition->text);
    condition = case_condition(cell->subject, DIRECTIVE_REQUIRES, &lane->features);
    return condition ? describe_requirement(arena, lane, condition) : NULL;
}
