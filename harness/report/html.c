// matrix.html: the files in page/, around the results as JSON. page/data.js unpacks that.
#include "base/path.h"
#include "report/formats.h"
#include "report/grid.h"
#include "report/groups.h"

#include <stdlib.h>

enum { TEXT_LIMIT = 16 << 10, LIST_LIMIT = 200, SOURCE_LIMIT = 32 << 10 };

// Takes the value over. With no < in it, nothing can end the script element.
static void put_json(FILE *out, const char *before, json_t *value)
{
    char *text = value ? json_dumps(value, JSON_COMPACT | JSON_ENCODE_ANY) : NULL;
    fputs(before, out);
    for (const char *at = text_or(text, "null"); *at; at++)
        if (*at == '<')
            fputs("\\u003c", out);
        else
            putc(*at, out);
    free(text);
    json_decref(value);
}

static json_t *pack_run(const Sheet *sheet)
{
    static const char *const keys[] = {"bringup", "started",  "command",
                                       "folder",  "revision", "lanes"};
    json_t *run = json_pack("{ss?}", "gaps", sheet->gaps);
    for (size_t i = 0; i < COUNT(keys); i++)
        json_object_set(run, keys[i], json_object_get(sheet->shown->about, keys[i]));
    return run;
}

static json_t *pack_statuses(void)
{
    json_t *list = json_array();
    for (Status status = 0; status < STATUS_COUNT; status++)
        json_array_append_new(list, json_pack("{ss ss}", "name", status_name(status), "symbol",
                                              sign_of(status, EXCUSE_NONE).symbol));
    return list;
}

// In the order of Excuse, whose number a cell carries.
static json_t *pack_kinds(void)
{
    json_t *list = json_pack("[n]");
    for (Excuse excuse = EXCUSE_TRAIT; excuse < EXCUSE_COUNT; excuse++) {
        Sign sign = sign_of(STATUS_XFAIL, excuse);
        json_array_append_new(list, json_pack("{ss ss ss}", "name", excuse_name(excuse), "symbol",
                                              sign.symbol, "words", sign.words));
    }
    return list;
}

static json_t *pack_summary(const Summary *summary)
{
    json_t *traits = json_array();
    for (EACH(const TraitLine, trait, summary->traits, summary->trait_count))
        json_array_append_new(traits, json_pack("[s?s?]", trait->fact, trait->remedy));
    return json_pack("{ss? so ss? ss? so so}", "ran", summary->ran, "reach",
                     json_texts(&summary->reach), "known", summary->known, "next", summary->next,
                     "bugs", json_texts(&summary->bugs), "traits", traits);
}

static json_t *pack_columns(const Sheet *sheet)
{
    json_t *list = json_array();
    for (size_t i = 0; i < sheet->matrix.column_count; i++) {
        const Column *column = &sheet->matrix.columns[i];
        const Rung *rung = &sheet->rungs[i];
        json_array_append_new(
            list,
            json_pack("{so ss ss sI sI so}", "target", json_string(column->target), "route",
                      column->route->name, "meaning", column->route->meaning, "rung",
                      (json_int_t)(rung->cell ? rung->cell - sheet->shown->cells : -1), "blocked",
                      (json_int_t)rung->blocked, "summary", pack_summary(&sheet->summaries[i])));
    }
    return list;
}

// When it started, and how many cells passed in each of the shown run's columns: null with none.
static json_t *pack_history(const Sheet *sheet, const PastRun *run)
{
    json_t *passes = json_array();
    for (size_t i = 0; i < sheet->matrix.column_count; i++)
        json_array_append_new(passes,
                              run->passes[i] < 0 ? json_null() : json_integer(run->passes[i]));
    return json_pack("{ss so}", "started", run->started, "passes", passes);
}

// A letter a run, as in PastRun.
static void put_statuses(FILE *out, const Report *report, size_t cell)
{
    for (size_t i = 0; i < report->past_count; i++)
        putc(report->past[i].letters[cell], out);
    putc('a' + (int)report->shown->cells[cell].status, out);
}

// A text the first time that it is seen, and after that its number.
static void put_shared(FILE *out, const char *before, json_t *seen, const char *text)
{
    const json_t *number = json_object_get(seen, text);
    if (number) {
        fprintf(out, "%s%lld", before, (long long)json_integer_value(number));
        return;
    }
    json_object_set_new(seen, text, json_integer((json_int_t)json_object_size(seen)));
    put_json(out, before, json_string(text));
}

static void put_cells(FILE *out, const Sheet *sheet)
{
    json_t *seen = json_object();
    fputs(",\n\"cells\":[", out);
    for (size_t i = 0; i < sheet->shown->count; i++) {
        const ResultEntry *cell = &sheet->shown->cells[i];
        Arena scratch = {0};
        put_shared(out, i ? ",\n[" : "[", seen, cell->name);
        put_shared(out, ",", seen, cell->runtime);
        put_shared(out, ",", seen, *cell->reason ? clipped(&scratch, cell->reason, 600) : "");
        fprintf(out, ",%zu,%.3g,\"", matrix_column_of(&sheet->matrix, cell),
                cell->seconds > 0 && cell->seconds < 1e9 ? cell->seconds : 0);
        put_statuses(out, sheet->report, i);
        putc('"', out);
        if (cell->excuse)
            fprintf(out, ",%d", (int)cell->excuse);
        putc(']', out);
        arena_free(&scratch);
    }
    putc(']', out);
    json_decref(seen);
}

static void put_changes(FILE *out, const Sheet *sheet, const Diff *diff)
{
    put_json(out, ",\n\"versions\":", json_texts(&diff->versions));
    put_json(out, ",\n\"warnings\":", json_texts(&diff->warnings));
    fputs(",\n\"changes\":[", out);
    for (size_t i = 0, listed = 0; i < diff->count; i++) {
        const Change *change = &diff->changes[i];
        const ResultEntry *cell = change->after ? change->after : change->before;
        if (cell->is_summed)
            continue;
        const ResultEntry *shown = results_twin(sheet->shown, cell);
        json_t *where =
            shown ? json_integer(shown - sheet->shown->cells)
                  : json_pack("[ssss]", cell->name, cell->runtime, cell->target, cell->route->name);
        put_json(out, listed++ ? ",\n" : "",
                 json_pack("[sso]", change_name(change->kind), change->words, where));
    }
    putc(']', out);
}

// A copy in which no text and no list is long.
static json_t *bounded(Arena *arena, json_t *value)
{
    if (json_is_string(value))
        return json_string(clipped(arena, json_string_value(value), TEXT_LIMIT));
    json_t *result = json_is_array(value) ? json_array() : json_copy(value), *member;
    const char *key;
    for (size_t i = 0; i < json_array_size(value) && i < LIST_LIMIT; i++)
        json_array_append_new(result, bounded(arena, json_array_get(value, i)));
    json_object_foreach(value, key, member)
        json_object_set_new(result, key, bounded(arena, member));
    return result;
}

// NULL unless it is a regular file that can be read.
static json_t *read_source(Arena *arena, const Results *results, const char *source)
{
    const char *path = path_join(arena, json_get_text(results->about, "folder", "."), source);
    FILE *file = is_file(path) ? fopen(path, "rb") : NULL;
    if (!file)
        return NULL;
    char *bytes = arena_alloc(arena, SOURCE_LIMIT);
    size_t size = fread(bytes, 1, SOURCE_LIMIT, file);
    bool more = getc(file) != EOF;
    fclose(file);
    return json_string(format(arena, "%s%s", printable(arena, bytes, size),
                              more ? "\n[… the rest left out]" : ""));
}

// The first cell of each source carries its text.
static json_t *pack_details(const Results *results, const ResultEntry *cell, json_t *sources)
{
    static const char *const known[] = {"case",   "target", "runtime", "route",
                                        "status", "reason", "seconds", "text"};
    Arena scratch = {0};
    json_t *whole = result_as_stored(cell), *details = bounded(&scratch, whole);
    for (size_t i = 0; i < COUNT(known); i++)
        json_object_del(details, known[i]);
    const char *source = json_get_text(details, "source", NULL);
    if (source && cell->status != STATUS_PASS && !json_object_get(sources, source)) {
        json_object_set_new(sources, source, json_true());
        json_object_set_new(details, "text", read_source(&scratch, results, source));
    }
    json_decref(whole);
    arena_free(&scratch);
    return details;
}

// The first of each group of failures comes first, and then the worst cells, so that those are the ones to fit.
static void put_details(FILE *out, Arena *arena, const Results *results)
{
    static const Status worst_first[STATUS_COUNT] = {
        STATUS_FAIL,  STATUS_TIMEOUT, STATUS_XPASS, STATUS_FLAKYPASS,   STATUS_UNRESOLVED,
        STATUS_XFAIL, STATUS_BLOCKED, STATUS_BUILT, STATUS_UNSUPPORTED, STATUS_PASS};
    FailureGroups groups = groups_find(arena, results);
    bool *leads = arena_alloc(arena, results->count + 1);
    for (EACH(const FailureGroup, group, groups.items, groups.count))
        leads[group->first - results->cells] = true;
    json_t *sources = json_object();
    long end = ftell(out) + STORY_BUDGET / 2;
    size_t count = 0;
    fputs(",\n\"details\":{", out);
    for (size_t rank = 0; rank < 2 * (size_t)STATUS_COUNT; rank++)
        for (size_t i = 0; i < results->count; i++) {
            const ResultEntry *cell = &results->cells[i];
            bool is_due = cell->status == worst_first[rank % STATUS_COUNT] &&
                          leads[i] == (rank < STATUS_COUNT);
            if (!is_due || !cell->has_details || ftell(out) > end)
                continue;
            fprintf(out, "%s\"%zu\"", count++ ? ",\n" : "", i);
            put_json(out, ":", pack_details(results, cell, sources));
        }
    putc('}', out);
    json_decref(sources);
}

void html_write(FILE *out, const Sheet *sheet)
{
    const Report *report = sheet->report;
    fprintf(out,
            "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n<style>\n%s</style>\n%s"
            "<script type=\"application/json\" id=\"data\">\n",
            (const char *)page_css, (const char *)page_html);
    put_json(out, "{\"run\":", pack_run(sheet));
    put_json(out, ",\n\"statuses\":", pack_statuses());
    put_json(out, ",\n\"kinds\":", pack_kinds());
    put_json(out, ",\n\"columns\":", pack_columns(sheet));
    put_json(out, ",\n\"grid\":", grid_json(sheet->arena, &sheet->matrix));
    json_t *history = json_array();
    for (size_t i = 0; i < report->past_count; i++)
        json_array_append_new(history, pack_history(sheet, &report->past[i]));
    PastRun newest = history_summarise(sheet->arena, sheet->shown, &sheet->matrix, sheet->shown);
    json_array_append_new(history, pack_history(sheet, &newest));
    put_json(out, ",\n\"history\":", history);
    put_cells(out, sheet);
    if (report->changes)
        put_changes(out, sheet, report->changes);
    put_details(out, sheet->arena, sheet->shown);
    fprintf(out, "}\n</script>\n<script>\n%s</script>\n</html>\n", (const char *)page_js);
}
