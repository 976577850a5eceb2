// matrix.md, in GitHub's Markdown.
#include "report/changes.h"
#include "report/formats.h"

#include <string.h>

// GitHub drops a job summary of more than 1 MiB. No one entry is as large as the margin.
enum { SIZE_LIMIT = 850 << 10, FAILURE_LIMIT = 50 };

static bool has_room(FILE *out)
{
    return ftell(out) < SIZE_LIMIT;
}

// Character references, unlike backslashes, mean the same in a table, in HTML and in prose.
static const char *plain(Arena *arena, const char *words)
{
    Text text = {.arena = arena};
    for (const char *at = clipped(arena, words, 500); *at; at++)
        if (strchr("\\`*_[]<>&|~#$@", *at))
            text_format(&text, "&#%d;", *at);
        else
            text_add_bytes(&text, *at == '\n' ? " " : at, 1);
    return text_string(&text);
}

static const char *cell_title(Arena *arena, const ResultEntry *cell)
{
    return plain(arena, format(arena, "%s (%s) %s %s", cell->target, cell->route->name,
                               cell->runtime, cell->name));
}

static void put_changes(FILE *out, Arena *arena, const Diff *diff)
{
    fprintf(out, "\n## Changes since the baseline\n\n%s",
            diff->count ? "| change | cell | status |\n| --- | --- | --- |\n" : "None.\n");
    size_t shown = 0;
    for (ChangeKind kind = 0; kind < CHANGE_COUNT; kind++) {
        ChangeList list = changes_to_list(arena, diff, kind, MOST_CHANGES_LISTED - shown);
        for (size_t i = 0; i < list.count && has_room(out); i++, shown++) {
            const Change *change = &list.items[i];
            fprintf(out, "| %s | %s | %s |\n", change_name(kind),
                    cell_title(arena, change->after ? change->after : change->before),
                    plain(arena, change->words));
        }
    }
    if (shown < diff->count)
        fprintf(out, "\n%zu more changes are in matrix.html.\n", diff->count - shown);
    for (size_t i = 0; i < diff->warnings.count; i++)
        fprintf(out, "\n**%s.**\n", plain(arena, diff->warnings.items[i]));
    for (size_t i = 0; i < diff->versions.count && has_room(out); i++)
        fprintf(out, "%s- version of %s\n", i ? "" : "\n", plain(arena, diff->versions.items[i]));
}

static void put_particulars(FILE *out, Arena *arena, const Summary *summary)
{
    if (summary->bugs.count)
        fputs("\n<details><summary>Known bugs</summary>\n\n", out);
    for (size_t i = 0; i < summary->bugs.count && has_room(out); i++)
        fprintf(out, "- %s\n", plain(arena, summary->bugs.items[i]));
    if (summary->bugs.count)
        fputs("\n</details>\n", out);
    if (!summary->trait_count)
        return;
    fputs("\n<details><summary>" TRAITS_TITLE "</summary>\n\n", out);
    for (size_t i = 0; i < summary->trait_count && has_room(out); i++) {
        const TraitLine *trait = &summary->traits[i];
        fprintf(out, "- %s%s%s\n", plain(arena, trait->fact), trait->remedy ? ": " : "",
                plain(arena, text_or(trait->remedy, "")));
    }
    fputs("\n</details>\n", out);
}

static void put_summaries(FILE *out, const Sheet *sheet)
{
    Arena *arena = sheet->arena;
    for (size_t i = 0; i < sheet->matrix.column_count && has_room(out); i++) {
        const Column *column = &sheet->matrix.columns[i];
        const Summary *summary = &sheet->summaries[i];
        fprintf(out, "\n**%s** (%s): %s\n\n", plain(arena, column->target), column->route->name,
                plain(arena, summary->ran));
        for (size_t line = 0; line < summary->reach.count && has_room(out); line++)
            fprintf(out, "- %s\n", plain(arena, summary->reach.items[line]));
        if (summary->known)
            fprintf(out, "- known: %s\n", plain(arena, summary->known));
        if (summary->next)
            fprintf(out, "- next: <code>%s</code>\n", plain(arena, summary->next));
        put_particulars(out, arena, summary);
    }
}

static void put_targets(FILE *out, const Sheet *sheet)
{
    Arena *arena = sheet->arena;
    fputs("\n| target | route | cells | first broken rung |\n"
          "| --- | --- | --- | --- |\n",
          out);
    for (size_t i = 0; i < sheet->matrix.column_count && has_room(out); i++) {
        const Column *column = &sheet->matrix.columns[i];
        const ResultEntry *rung = sheet->rungs[i].cell;
        Tally tally = sheet_column_tally(sheet, i);
        fprintf(out, "| %s | %s: %s | %s | %s |\n", plain(arena, column->target),
                column->route->name, column->route->meaning, tally_words(arena, &tally),
                rung ? plain(arena, format(arena, "%s %s", rung->runtime, rung->name)) : "");
    }
}

static void put_matrix(FILE *out, Arena *arena, const Matrix *matrix)
{
    fputs("\n## Matrix\n\n| family | runtime |", out);
    for (size_t i = 0; i < matrix->column_count && has_room(out); i++)
        fprintf(out, " %s (%s) |", plain(arena, matrix->columns[i].target),
                matrix->columns[i].route->name);
    fputs("\n| --- | --- |", out);
    for (size_t i = 0; i < matrix->column_count && has_room(out); i++)
        fputs(" --- |", out);
    for (size_t at = 0; at < matrix->row_count && has_room(out); at++) {
        const Row *row = &matrix->rows[at];
        fprintf(out, "\n| %s | %s |", plain(arena, row->family), plain(arena, row->runtime));
        for (size_t i = 0; i < matrix->column_count && has_room(out); i++) {
            const size_t *of = row->tallies[i].of;
            const char *bold =
                of[STATUS_FAIL] || of[STATUS_TIMEOUT] || of[STATUS_XPASS] ? "**" : "";
            fprintf(out, " %s%s%s |", bold, tally_words(arena, &row->tallies[i]), bold);
        }
    }
    putc('\n', out);
}

static void put_failure(FILE *out, Arena *arena, const ResultEntry *cell)
{
    Result result = result_load(arena, cell);
    fprintf(out, "<details><summary><b>%s</b>: %s</summary>\n\n<pre>", cell_title(arena, cell),
            plain(arena, cell_verdict(arena, cell, &result)));
    put_markup(out, cell_story(arena, &result));
    fputs("</pre>\n\n</details>\n", out);
}

static void put_failures(FILE *out, Arena *arena, const Results *results)
{
    static const Status worst_first[] = {STATUS_FAIL, STATUS_TIMEOUT, STATUS_XPASS,
                                         STATUS_UNRESOLVED, STATUS_FLAKYPASS};
    size_t count = 0, shown = 0;
    for (size_t rank = 0; rank < COUNT(worst_first); rank++)
        for (size_t i = 0; i < results->count; i++) {
            if (results->cells[i].status != worst_first[rank])
                continue;
            if (!count++)
                fputs("\n## Failures\n\n", out);
            if (shown < FAILURE_LIMIT && has_room(out)) {
                put_failure(out, arena, &results->cells[i]);
                shown++;
            }
        }
    if (shown < count)
        fprintf(out, "\n%zu more failures are in matrix.html.\n", count - shown);
}

void markdown_write(FILE *out, const Sheet *sheet)
{
    Arena *arena = sheet->arena;
    const Results *shown = sheet->shown;
    fprintf(out, "# bringup: %s\n\nStarted %s.\n",
            shown->count ? tally_words(arena, &sheet->matrix.total) : "no cells",
            plain(arena, json_get_text(shown->about, "started", "at an unknown time")));
    if (sheet->gaps)
        fprintf(out, "\n**The run is incomplete: %s.**\n", plain(sheet->arena, sheet->gaps));
    if (sheet->report->changes)
        put_changes(out, arena, sheet->report->changes);
    fputs("\n## Targets\n", out);
    put_summaries(out, sheet);
    put_targets(out, sheet);
    put_matrix(out, arena, &sheet->matrix);
    put_failures(out, arena, shown);
    if (!has_room(out))
        fputs("\nCut short to fit a job summary; matrix.html has the rest.\n", out);
}
