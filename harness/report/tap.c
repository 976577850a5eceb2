// results.tap, in the version of TAP that every `prove` reads.
#include "report/formats.h"

// A bare # would start a directive, and a line break another test.
static void put_words(FILE *out, const char *text)
{
    for (; *text; text++) {
        if (*text == '#' || *text == '\\')
            putc('\\', out);
        putc((unsigned char)*text < ' ' ? ' ' : *text, out);
    }
}

static void put_comments(FILE *out, Arena *arena, const char *text)
{
    Strings lines = split(arena, text, "\n");
    for (size_t i = 0; i < lines.count; i++)
        fprintf(out, "#   %s\n", lines.items[i]);
}

static const char *directive(Status status)
{
    if (status == STATUS_XFAIL)
        return " # TODO ";
    if (status == STATUS_UNSUPPORTED || status == STATUS_BLOCKED || status == STATUS_BUILT)
        return " # SKIP ";
    return ": ";
}

static void put_test(FILE *out, const ResultEntry *cell, size_t number)
{
    Arena scratch = {0};
    bool bad = status_is_unexpected(cell->status) || cell->status == STATUS_UNRESOLVED;
    fprintf(out, "%sok %zu - ", bad || cell->status == STATUS_XFAIL ? "not " : "", number);
    put_words(out, format(&scratch, "%s (%s) %s %s", cell->target, cell->route->name, cell->runtime,
                          cell->name));
    Result result = {0};
    if (bad || cell->status == STATUS_FLAKYPASS)
        result = result_load(&scratch, cell);
    if (cell->status != STATUS_PASS) {
        fputs(directive(cell->status), out);
        put_words(out, cell_verdict(&scratch, cell, &result));
    }
    putc('\n', out);
    if (bad && ftell(out) < STORY_BUDGET)
        put_comments(out, &scratch, cell_story(&scratch, &result));
    arena_free(&scratch);
}

void tap_write(FILE *out, const Sheet *sheet)
{
    size_t cells = sheet->shown->count, tests = sheet->gaps ? cells + 1 : cells;
    fprintf(out, "TAP version 13\n1..%zu%s\n", tests, tests ? "" : " # SKIP the run has no cells");
    for (size_t i = 0; i < cells; i++)
        put_test(out, &sheet->shown->cells[i], i + 1);
    if (sheet->gaps) {
        fprintf(out, "not ok %zu - the run is incomplete: ", tests);
        put_words(out, sheet->gaps);
        putc('\n', out);
    }
}
