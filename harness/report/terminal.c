#include "report/terminal.h"

#include "base/path.h"
#include "report/changes.h"
#include "report/coverage.h"
#include "report/failure.h"
#include "report/formats.h"
#include "report/grid.h"
#include "report/groups.h"
#include "report/hits.h"

enum { FAILURE_LIMIT = 50, OLD_SHOWN = 12, GROUP_SHOWN = 5, BUGS_SHOWN = 6, GOOD_NEWS_SHOWN = 5 };

static void add_summary(Text *out, const Results *results, const Column *column,
                        const Summary *summary, const Look *look)
{
    look_add(out, look, "1", column->target);
    text_format(out, " (%s): %s\n", column->route->name, summary->ran);
    for (size_t i = 0; i < summary->reach.count; i++)
        text_format(out, "  %s\n", summary->reach.items[i]);
    if (summary->known)
        text_format(out, "  known: %s\n", summary->known);
    if (summary->next)
        text_format(out, "  next:  %s\n", failure_command(out->arena, results, summary->next));
}

// There is room for these only where one target ran. matrix.html has them for each.
static void add_particulars(Text *out, const Summary *summary, const Look *look)
{
    if (summary->bugs.count)
        text_add(out, "\nKnown bugs:\n");
    for (size_t i = 0; i < summary->bugs.count && i < BUGS_SHOWN; i++)
        look_add_line(out, look, "  -", summary->bugs.items[i]);
    if (summary->bugs.count > BUGS_SHOWN)
        text_format(out, "  and %zu more, in matrix.html\n", summary->bugs.count - BUGS_SHOWN);
    if (summary->trait_count)
        text_add(out, "\n" TRAITS_TITLE ":\n");
    for (EACH(const TraitLine, trait, summary->traits, summary->trait_count)) {
        const char *both = format(out->arena, "%s: %s", trait->fact, text_or(trait->remedy, ""));
        bool fits = trait->remedy && text_width(both) + 4 <= look->width;
        text_format(out, "  - %s\n", fits ? both : trait->fact);
        if (trait->remedy && !fits)
            text_format(out, "      %s\n", trait->remedy);
    }
}

static void add_unavailable(Text *out, const Results *results)
{
    const json_t *lanes = json_object_get(results->about, "lanes");
    for (size_t i = 0; i < json_array_size(lanes); i++) {
        const json_t *lane = json_array_get(lanes, i);
        if (json_is_true(json_object_get(lane, "needs_setup")))
            text_format(out, "%s did not run %s: %s\n", json_get_text(lane, "target", ""),
                        json_get_text(lane, "runtime", ""), json_get_text(lane, "unavailable", ""));
    }
}

static void start_paragraph(Text *out)
{
    if (!ends_with(text_string(out), "\n\n"))
        text_add_char(out, '\n');
}

static void add_alike(Text *out, const Strings *names)
{
    Strings shown = {.items = names->items,
                     .count = names->count < GROUP_SHOWN ? names->count : GROUP_SHOWN};
    if (names->count)
        failure_field(out, "alike",
                      format(out->arena, "%zu more failed in the same way: %s%s", names->count,
                             strings_join(out->arena, &shown, ", "),
                             names->count > GROUP_SHOWN ? ", ..." : ""));
}

static void add_failures(Text *out, FailureGroups groups, const Results *results, const Look *look)
{
    FailureGroups shown = groups_to_list(out->arena, groups, FAILURE_LIMIT);
    for (EACH(const FailureGroup, group, shown.items, shown.count)) {
        start_paragraph(out);
        failure_text(out, group->first, results, look);
        add_alike(out, &group->alike);
    }
    if (shown.count < groups.count)
        text_format(out, "\n%zu more are in results.json\n", groups.count - shown.count);
}

static void add_totals(Text *out, const Sheet *sheet)
{
    size_t count = sheet->shown->count;
    text_format(out, "%zu cell%s%s%s\n", count, count == 1 ? "" : "s", count ? ": " : "",
                tally_words(out->arena, &sheet->matrix.total));
}

void terminal_report(Text *out, const Results *results, const Look *look)
{
    Sheet sheet = sheet_make(out->arena, &(Report){.shown = results});
    const Matrix *matrix = &sheet.matrix;
    for (size_t i = 0; i < matrix->column_count; i++)
        add_summary(out, results, &matrix->columns[i], &sheet.summaries[i], look);
    grid_draw(out, matrix, look);
    if (matrix->column_count == 1)
        add_particulars(out, sheet.summaries, look);
    add_unavailable(out, results);
    coverage_text(out, results);
    hits_text(out, results);
    add_failures(out, groups_find(out->arena, results), results, look);
    start_paragraph(out);
    add_totals(out, &sheet);
}

static void add_lines(Text *out, const char *title, FailureGroups groups, const Look *look)
{
    FailureGroups shown = groups_to_list(out->arena, groups, OLD_SHOWN);
    if (!groups.count)
        return;
    start_paragraph(out);
    text_format(out, "%s (%zu):\n", title, groups.count);
    for (EACH(const FailureGroup, group, shown.items, shown.count)) {
        const ResultEntry *cell = group->first;
        const char *alike =
            group->alike.count ? format(out->arena, " and %zu alike", group->alike.count) : "";
        const char *name = format(out->arena, "  %s  %s  %s  [%s]%s ", status_name(cell->status),
                                  cell->target, cell->name, cell->runtime, alike);
        look_add_line(out, look, name, first_line(out->arena, cell->reason));
    }
    if (shown.count < groups.count)
        text_format(out, "  and %zu more, in matrix.html\n", groups.count - shown.count);
}

// The worst change among its cells; CHANGE_COUNT if none has changed.
static ChangeKind change_of(Arena *arena, const json_t *index, const FailureGroup *group)
{
    ChangeKind worst = changes_kind_of(arena, index, group->first, group->first->name);
    for (EACH(const char *, name, group->alike.items, group->alike.count)) {
        ChangeKind kind = changes_kind_of(arena, index, group->first, *name);
        worst = kind < worst ? kind : worst;
    }
    return worst;
}

void terminal_news(Text *out, const Results *shown, const Contrast *since, const Look *look)
{
    Arena *arena = out->arena;
    Sheet sheet = sheet_make(arena, &(Report){.shown = shown});
    FailureGroups all = groups_find(arena, shown), worse = {0}, old = {0}, passing = {0};
    json_t *index = changes_index(arena, since->diff);
    for (EACH(const FailureGroup, group, all.items, all.count)) {
        ChangeKind kind = change_of(arena, index, group);
        if (kind < CHANGE_UNMENDED)
            *APPEND(arena, worse.items, worse.count) = *group;
        else if (group->first->status == STATUS_XPASS)
            *APPEND(arena, passing.items, passing.count) = *group;
        else if (kind == CHANGE_COUNT)
            *APPEND(arena, old.items, old.count) = *group;
    }
    json_decref(index);
    text_format(out, "Since %s:\n", path_shown(arena, since->before->folder));
    changes_text(out, since, GOOD_NEWS_SHOWN, look);
    const char *next = changes_next(arena, since->diff, shown, NULL);
    if (next)
        text_format(out, "next:  %s\n", failure_command(arena, shown, next));
    add_failures(out, worse, shown, look);
    add_lines(out, "Failing before too", old, look);
    add_lines(out, "Passing, though expected to fail", passing, look);
    start_paragraph(out);
    for (size_t i = 0; i < sheet.matrix.column_count; i++) {
        const Column *column = &sheet.matrix.columns[i];
        Tally tally = sheet_column_tally(&sheet, i);
        look_add(out, look, "1", column->target);
        text_format(out, " (%s): %s\n", column->route->name, tally_words(arena, &tally));
    }
    add_unavailable(out, shown);
    coverage_text(out, shown);
    hits_text(out, shown);
    add_totals(out, &sheet);
}
