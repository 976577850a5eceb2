#include "report/summary.h"

#include "base/shell.h"
#include "report/failure.h"

#include <string.h>

// What one runtime did on one target.
typedef struct {
    const char *name;
    Tally tally;
    const ResultEntry *first_bad;
    Strings bugs;
    bool has_codegen;
} Standing;

typedef struct {
    Arena *arena;
    const Results *results;
    const Column *column;
    Standing *runtimes;
    size_t runtime_count;
    Strings emulator_bugs;
    size_t listed, untold; // cells in the user's list of known failures, and beyond the route
    const ResultEntry *xpass, *unresolved;
} Survey;

static Standing *standing_of(Survey *survey, const char *runtime)
{
    for (EACH(Standing, standing, survey->runtimes, survey->runtime_count))
        if (equal(standing->name, runtime))
            return standing;
    Standing *added = APPEND(survey->arena, survey->runtimes, survey->runtime_count);
    *added = (Standing){.name = runtime, .bugs = {.arena = survey->arena}};
    return added;
}

static void add_trait(Arena *arena, Summary *summary, const char *fact, const char *remedy)
{
    for (EACH(const TraitLine, trait, summary->traits, summary->trait_count))
        if (equal(trait->fact, fact))
            return;
    *APPEND(arena, summary->traits, summary->trait_count) =
        (TraitLine){copy(arena, fact), remedy ? copy(arena, remedy) : NULL};
}

// One cell of a sweep can stand for several bugs, with "; " between them.
static void add_bugs(Strings *bugs, const char *because)
{
    for (const char *at = because; at;) {
        const char *end = strstr(at, "; ");
        int length = (int)(end ? (size_t)(end - at) : strlen(at));
        strings_add_once(bugs, format(bugs->arena, "%.*s", length, at));
        at = end ? end + 2 : NULL;
    }
}

static void note_expected(Survey *survey, Summary *summary, const ResultEntry *cell)
{
    Arena scratch = {0};
    Verdict verdict = result_load(&scratch, cell).verdict;
    const char *because = verdict.because ? verdict.because : cell->reason;
    if (cell->excuse == EXCUSE_TRAIT)
        add_trait(survey->arena, summary, because, verdict.remedy);
    else if (cell->excuse == EXCUSE_RUNTIME_BUG)
        add_bugs(&standing_of(survey, cell->runtime)->bugs, because);
    else if (cell->excuse == EXCUSE_EMULATOR_BUG)
        add_bugs(&survey->emulator_bugs, because);
    else
        survey->listed++;
    arena_free(&scratch);
}

static void note_cell(Survey *survey, Summary *summary, const ResultEntry *cell)
{
    Standing *standing = standing_of(survey, cell->runtime);
    tally_add(&standing->tally, cell);
    if (cell->status == STATUS_XFAIL)
        note_expected(survey, summary, cell);
    if (cell->excuse == EXCUSE_ROUTE_CANNOT_TELL)
        survey->untold++;
    if (cell->status == STATUS_XPASS && !survey->xpass)
        survey->xpass = cell;
    if (cell->status == STATUS_UNRESOLVED && !survey->unresolved)
        survey->unresolved = cell;
    if (starts_with(cell->name, "codegen/") && status_is_verdict(cell->status))
        standing->has_codegen = true;
    bool is_lower = !standing->first_bad || (starts_with(cell->name, "boot/") &&
                                             !starts_with(standing->first_bad->name, "boot/"));
    if (status_is_red(cell->status) && is_lower)
        standing->first_bad = cell;
}

static size_t count_passed(const Tally *tally)
{
    return tally->of[STATUS_PASS] + tally->of[STATUS_FLAKYPASS];
}

// NULL if every cell that was tried did as expected.
static const char *trouble_of(Arena *arena, const Standing *standing)
{
    const size_t *of = standing->tally.of;
    size_t red = of[STATUS_FAIL] + of[STATUS_TIMEOUT];
    Strings parts = {.arena = arena};
    if (red == 1)
        strings_add(&parts, format(arena, "fails %s", standing->first_bad->name));
    else if (red)
        strings_add(&parts,
                    format(arena, "fails %s and %zu more", standing->first_bad->name, red - 1));
    if (of[STATUS_BLOCKED])
        strings_add(&parts, format(arena, "has %zu blocked", of[STATUS_BLOCKED]));
    if (of[STATUS_XPASS])
        strings_add(&parts, format(arena, "passes %zu that should fail", of[STATUS_XPASS]));
    if (of[STATUS_UNRESOLVED])
        strings_add(&parts, format(arena, "has no verdict on %zu", of[STATUS_UNRESOLVED]));
    if (!parts.count)
        return NULL;
    return format(arena, "%s passes %zu, %s", standing->name, count_passed(&standing->tally),
                  strings_join(arena, &parts, ", "));
}

static Strings describe_reach(const Survey *survey)
{
    Arena *arena = survey->arena;
    Strings lines = {.arena = arena}, well = {.arena = arena}, absent = {.arena = arena};
    for (EACH(const Standing, standing, survey->runtimes, survey->runtime_count)) {
        const char *trouble = trouble_of(arena, standing);
        size_t built = standing->tally.of[STATUS_BUILT];
        if (trouble)
            strings_add(&lines, trouble);
        else if (tally_count(&standing->tally) == standing->tally.of[STATUS_UNSUPPORTED])
            strings_add(&absent, standing->name);
        else if (built && !count_passed(&standing->tally))
            strings_add(&well, format(arena, "%s builds %zu", standing->name, built));
        else
            strings_add(&well, format(arena, "%s passes %zu", standing->name,
                                      count_passed(&standing->tally)));
    }
    Strings rest = {.arena = arena};
    if (well.count)
        strings_add(&rest, format(arena, "%s, with no failure", strings_join(arena, &well, ", ")));
    if (absent.count)
        strings_add(&rest, format(arena, "not run: %s", strings_join(arena, &absent, ", ")));
    if (rest.count)
        strings_add(&lines, strings_join(arena, &rest, "; "));
    return lines;
}

static const char *counted(Arena *arena, size_t count, const char *noun)
{
    return format(arena, "%zu %s%s", count, noun, count == 1 ? "" : "s");
}

static void describe_known(const Survey *survey, Summary *summary)
{
    Arena *arena = survey->arena;
    Strings parts = {.arena = arena};
    for (EACH(const Standing, standing, survey->runtimes, survey->runtime_count)) {
        if (standing->bugs.count)
            strings_add(&parts,
                        format(arena, "%s in %s", counted(arena, standing->bugs.count, "bug"),
                               standing->name));
        for (size_t i = 0; i < standing->bugs.count; i++)
            strings_add(&summary->bugs,
                        format(arena, "%s: %s", standing->name, standing->bugs.items[i]));
    }
    strings_add_all(&summary->bugs, survey->emulator_bugs.items);
    if (survey->emulator_bugs.count)
        strings_add(&parts, format(arena, "%s in qemu",
                                   counted(arena, survey->emulator_bugs.count, "bug")));
    if (survey->listed)
        strings_add(&parts, counted(arena, survey->listed, "expected failure"));
    if (summary->trait_count)
        strings_add(&parts, counted(arena, summary->trait_count, "trait"));
    if (survey->untold && survey->column->route->runs_programs)
        strings_add(&parts,
                    format(arena, "%s beyond this route", counted(arena, survey->untold, "case")));
    if (parts.count)
        summary->known = strings_join(arena, &parts, ", ");
}

// The first lane of the column that has the key.
static const json_t *lane_with(const Survey *survey, const char *key)
{
    const json_t *lanes = json_object_get(survey->results->about, "lanes");
    for (size_t i = 0; i < json_array_size(lanes); i++) {
        const json_t *lane = json_array_get(lanes, i);
        if (equal(json_get_text(lane, "target", ""), survey->column->target) &&
            json_object_get(lane, key))
            return lane;
    }
    return NULL;
}

static const char *describe_ran(const Survey *survey)
{
    Arena *arena = survey->arena;
    const char *meaning = survey->column->route->meaning;
    if (!lane_with(survey, "versions") && lane_with(survey, "unavailable"))
        return "nothing ran";
    Strings uname = split_words(arena, json_get_text(lane_with(survey, "uname"), "uname", ""));
    if (uname.count > 2)
        return format(arena, "%s (%s %s)", meaning, uname.items[0], uname.items[2]);
    const json_t *versions = json_object_get(lane_with(survey, "versions"), "versions");
    Strings emulator = split_words(arena, json_get_text(versions, "emulator", ""));
    if (emulator.count > 2 && equal(emulator.items[1], "version"))
        return format(arena, "%s (%s %s)", meaning, emulator.items[0], emulator.items[2]);
    return meaning;
}

// The arguments of the `bringup ...` that a lane's note advises, or NULL.
static const char *advised_in(Arena *arena, const char *note)
{
    const char *start = strstr(note, "`bringup ");
    if (!start)
        return NULL;
    start += strlen("`bringup ");
    return format(arena, "%.*s", (int)strcspn(start, "`"), start);
}

static const char *with_lane_flags(const Survey *survey, const char *arguments)
{
    const char *flags = json_get_text(survey->results->about, "lane_flags", NULL);
    return flags ? format(survey->arena, "%s %s", arguments, flags) : arguments;
}

static const char *next_arguments(const Survey *survey)
{
    Arena *arena = survey->arena;
    const char *target = shell_quote(arena, survey->column->target);
    const char *setup =
        advised_in(arena, json_get_text(lane_with(survey, "needs_setup"), "unavailable", ""));
    if (!setup)
        setup =
            advised_in(arena, json_get_text(lane_with(survey, "better_route"), "better_route", ""));
    if (setup)
        return setup;
    if (survey->unresolved)
        return with_lane_flags(survey, format(arena, "doctor %s", target));
    if (!survey->column->route->runs_runtimes)
        return format(arena, "run -t %s --host %s=USER@HOST", target, target);
    const Standing *deepest = NULL, *absent = NULL;
    for (EACH(const Standing, standing, survey->runtimes, survey->runtime_count)) {
        if (standing->has_codegen && (!deepest || standing->bugs.count >= deepest->bugs.count))
            deepest = standing;
        size_t lacking = standing->tally.excused[EXCUSE_NO_RUNTIME];
        if (lacking && (!absent || lacking > absent->tally.excused[EXCUSE_NO_RUNTIME]))
            absent = standing;
    }
    if (absent && (!deepest || equal(deepest->name, "c")))
        return format(arena, "run -t %s -r %s --runtime-root %.*s=PREFIX", target, absent->name,
                      (int)strcspn(absent->name, ":"), absent->name);
    if (!deepest)
        return NULL;
    return with_lane_flags(survey,
                           format(arena, "codegen -t %s -r %s --minutes 5", target, deepest->name));
}

static const char *next_step(const Survey *survey, Rung rung)
{
    Arena *arena = survey->arena;
    const ResultEntry *cell =
        rung.cell && status_is_red(rung.cell->status) ? rung.cell : survey->xpass;
    if (cell)
        return failure_next(arena, survey->results, cell);
    const char *arguments = next_arguments(survey);
    const char *program =
        json_string_value(json_array_get(json_object_get(survey->results->about, "command"), 0));
    if (!arguments)
        return NULL;
    return format(arena, "%s %s", shell_quote(arena, text_or(program, "bringup")), arguments);
}

Summary summary_make(Arena *arena, const Results *results, const Matrix *matrix, size_t column,
                     Rung rung)
{
    Survey survey = {arena, results, &matrix->columns[column], .emulator_bugs = {.arena = arena}};
    Summary summary = {.bugs = {.arena = arena}};
    for (EACH(const Row, row, matrix->rows, matrix->row_count))
        if (tally_count(&row->tallies[column]))
            standing_of(&survey, row->runtime);
    for (EACH(const ResultEntry, cell, results->cells, results->count))
        if (cell->route == survey.column->route && equal(cell->target, survey.column->target))
            note_cell(&survey, &summary, cell);
    summary.ran = describe_ran(&survey);
    summary.reach = describe_reach(&survey);
    describe_known(&survey, &summary);
    summary.next = next_step(&survey, rung);
    return summary;
}
