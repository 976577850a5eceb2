#include "report/formats.h"

#include <string.h>

// For each target, an object of how many cells follow from each case.
static json_t *count_followers(const Results *results)
{
    json_t *targets = json_object();
    for (size_t i = 0; i < results->count; i++) {
        const Result *cell = &results->cells[i];
        if (cell->status != STATUS_BLOCKED && cell->status != STATUS_UNRESOLVED)
            continue;
        if (!json_object_get(targets, cell->target))
            json_object_set_new(targets, cell->target, json_object());
        json_t *counts = json_object_get(targets, cell->target), *details = result_details(cell);
        const char *rung = json_get_text(details, "rung", NULL);
        if (rung)
            json_object_set_new(
                counts, rung, json_integer(json_integer_value(json_object_get(counts, rung)) + 1));
        json_decref(details);
    }
    return targets;
}

static bool is_broken(Rung rung)
{
    Status status = rung.cell->status;
    return status == STATUS_FAIL || status == STATUS_TIMEOUT ||
           (rung.blocked && (status == STATUS_XFAIL || status == STATUS_UNRESOLVED));
}

// The lower a rung is on the ladder, the more cells follow from it.
static bool is_lower(Rung rung, Rung other)
{
    if (!other.cell || rung.blocked != other.blocked)
        return !other.cell || rung.blocked > other.blocked;
    return starts_with(rung.cell->name, "boot/") && !starts_with(other.cell->name, "boot/");
}

static Rung *find_rungs(Arena *arena, const Results *results, const Matrix *matrix)
{
    Rung *rungs = arena_alloc(arena, (matrix->column_count + 1) * sizeof *rungs);
    json_t *followers = count_followers(results);
    for (size_t i = 0; i < results->count; i++) {
        const Result *cell = &results->cells[i];
        const json_t *count = json_object_get(json_object_get(followers, cell->target), cell->name);
        Rung rung = {cell, (size_t)json_integer_value(count)};
        Rung *lowest = is_broken(rung) ? &rungs[matrix_column_of(matrix, cell)] : NULL;
        if (lowest && is_lower(rung, *lowest))
            *lowest = rung;
    }
    json_decref(followers);
    return rungs;
}

Sheet sheet_make(Arena *arena, const Report *report)
{
    const Results *shown = &report->runs[report->run_count - 1];
    Sheet sheet = {arena, report, shown, .matrix = matrix_make(arena, shown)};
    sheet.rungs = find_rungs(arena, shown, &sheet.matrix);
    json_int_t planned = json_integer_value(json_object_get(shown->about, "planned"));
    if (planned > (json_int_t)shown->count)
        sheet.missing = (size_t)planned - shown->count;
    return sheet;
}

Tally sheet_column_tally(const Sheet *sheet, size_t column)
{
    Tally tally = {0};
    for (size_t row = 0; row < sheet->matrix.row_count; row++)
        for (Status status = 0; status < STATUS_COUNT; status++)
            tally.of[status] += sheet->matrix.rows[row].tallies[column].of[status];
    return tally;
}

const char *cell_verdict(Arena *arena, const Result *cell, const json_t *details)
{
    Text text = {.arena = arena};
    text_format(&text, "%s%s%s", status_name(cell->status), *cell->reason ? ": " : "",
                clipped(arena, cell->reason, 400));
    json_int_t runs = json_integer_value(json_object_get(details, "runs"));
    if (runs > 1)
        text_format(&text, " (failed %lld of %lld runs)",
                    (long long)json_integer_value(json_object_get(details, "failures")),
                    (long long)runs);
    return text_string(&text);
}

static void add_line(Text *story, const char *label, const char *text)
{
    if (text && *text)
        text_format(story, "%-9s %s\n", label, clipped(story->arena, text, 1000));
}

const char *cell_story(Arena *arena, const json_t *details)
{
    Text story = {.arena = arena};
    const json_t *cause = json_object_get(details, "cause");
    const json_t *evidence = json_object_get(cause, "evidence");
    add_line(&story, "cause", json_get_text(cause, "summary", NULL));
    for (size_t i = 0; i < json_array_size(evidence) && i < 8; i++)
        add_line(&story, "evidence", json_string_value(json_array_get(evidence, i)));
    add_line(&story, "fix", json_get_text(cause, "fix", NULL));
    add_line(&story, "step", json_get_text(details, "step", NULL));
    add_line(&story, "repeat", json_get_text(details, "repeat", NULL));
    const char *output = json_get_text(details, "output", "");
    if (*output)
        text_format(&story, "\n%s", clipped(arena, output, 4000));
    return text_string(&story);
}

const char *clipped(Arena *arena, const char *text, size_t limit)
{
    size_t size = strlen(text);
    if (size <= limit)
        return printable(arena, text, size);
    size_t head = limit / 2, tail = size - limit / 2;
    while (head && (text[head] & 0xc0) == 0x80)
        head--;
    while ((text[tail] & 0xc0) == 0x80)
        tail++;
    return format(arena, "%s[… %zu bytes left out …]%s", printable(arena, text, head), tail - head,
                  printable(arena, text + tail, size - tail));
}

void put_markup(FILE *out, const char *text)
{
    for (; *text; text++) {
        unsigned char byte = (unsigned char)*text;
        // XML has no way to write U+FFFE, U+FFFF or most control characters.
        if (starts_with(text, "\xef\xbf\xbe") || starts_with(text, "\xef\xbf\xbf")) {
            text += 2;
            fprintf(out, "\\xef\\xbf\\x%02x", (unsigned char)*text);
        } else if (byte < ' ' && byte != '\n' && byte != '\t') {
            fprintf(out, "\\x%02x", byte);
        } else if (strchr("<>&\"", byte)) {
            fprintf(out, "&#%d;", byte);
        } else {
            putc(byte, out);
        }
    }
}
