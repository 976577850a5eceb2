// junit.xml: a suite for each target, and a class for each runtime and family.
#include "report/formats.h"

// NULL for a PASS. flakyFailure is Maven Surefire's word for a test that passed when tried again.
static const char *element_of(Status status)
{
    if (status_is_unexpected(status))
        return "failure";
    if (status == STATUS_UNRESOLVED)
        return "error";
    if (status == STATUS_FLAKYPASS)
        return "flakyFailure";
    return status == STATUS_PASS ? NULL : "skipped";
}

static void put_attribute(FILE *out, const char *name, const char *value)
{
    fprintf(out, " %s=\"", name);
    put_markup(out, value);
    putc('"', out);
}

static void put_counts(FILE *out, const Tally *tally, bool with_skipped)
{
    size_t failures = 0, skipped = 0;
    for (Status status = 0; status < STATUS_COUNT; status++) {
        failures += status_is_unexpected(status) ? tally->of[status] : 0;
        skipped += equal(element_of(status), "skipped") ? tally->of[status] : 0;
    }
    fprintf(out, " tests=\"%zu\" failures=\"%zu\" errors=\"%zu\"", tally_count(tally), failures,
            tally->of[STATUS_UNRESOLVED]);
    if (with_skipped)
        fprintf(out, " skipped=\"%zu\"", skipped);
}

static void put_outcome(FILE *out, Arena *arena, const ResultEntry *cell, const char *element)
{
    bool skipped = equal(element, "skipped");
    Result result = skipped ? (Result){0} : result_load(arena, cell);
    const char *verdict = cell_verdict(arena, cell, &result);
    fprintf(out, "<%s", element);
    put_attribute(out, "message", verdict);
    if (!skipped)
        put_attribute(out, "type", status_name(cell->status));
    putc('>', out);
    // GitLab shows an element's text and not its message.
    if (!skipped && cell->status != STATUS_FLAKYPASS)
        put_markup(out, format(arena, "%s\n%s", verdict,
                               ftell(out) < STORY_BUDGET ? cell_story(arena, &result) : ""));
    fprintf(out, "</%s>", element);
    if (cell->status == STATUS_FLAKYPASS) {
        fputs("<system-out>", out);
        put_markup(out, verdict);
        fputs("</system-out>", out);
    }
}

static void put_case(FILE *out, const ResultEntry *cell, const char *suite)
{
    Arena scratch = {0};
    const char *family = result_family(&scratch, cell), *element = element_of(cell->status);
    fputs("<testcase", out);
    put_attribute(
        out, "classname",
        format(&scratch, "%s.%s.%s", suite, cell->runtime, equal(family, ".") ? "cases" : family));
    put_attribute(out, "name", cell->name);
    fprintf(out, " time=\"%.3f\"%s", cell->seconds, element ? ">" : "/>\n");
    if (element) {
        put_outcome(out, &scratch, cell, element);
        fputs("</testcase>\n", out);
    }
    arena_free(&scratch);
}

static void put_suite(FILE *out, const Sheet *sheet, size_t at)
{
    const Column *column = &sheet->matrix.columns[at];
    const char *name = format(sheet->arena, "%s (%s)", column->target, column->route->name);
    Tally tally = sheet_column_tally(sheet, at);
    fputs("<testsuite", out);
    put_attribute(out, "name", name);
    put_counts(out, &tally, true);
    fputs(">\n", out);
    for (EACH(const ResultEntry, cell, sheet->shown->cells, sheet->shown->count))
        if (cell->route == column->route && equal(cell->target, column->target))
            put_case(out, cell, name);
    fputs("</testsuite>\n", out);
}

void junit_write(FILE *out, const Sheet *sheet)
{
    Tally total = sheet->matrix.total;
    if (sheet->gaps)
        total.of[STATUS_UNRESOLVED]++;
    fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"bringup\"", out);
    put_counts(out, &total, false);
    fputs(">\n", out);
    for (size_t i = 0; i < sheet->matrix.column_count; i++)
        put_suite(out, sheet, i);
    if (sheet->gaps) {
        fputs("<testsuite name=\"run\" tests=\"1\" failures=\"0\" errors=\"1\" skipped=\"0\">\n"
              "<testcase classname=\"run\" name=\"complete\"><error",
              out);
        put_attribute(out, "message", sheet->gaps);
        fputs("/></testcase>\n</testsuite>\n", out);
    }
    fputs("</testsuites>\n", out);
}
