#include "report/terminal.h"

#include "base/path.h"
#include "report/coverage.h"
#include "report/formats.h"
#include "report/grid.h"
#include "report/hits.h"

#include <string.h>

enum {
    OUTPUT_HEAD = 12,
    OUTPUT_TAIL = 12,
    LINE_LIMIT = 300,
    FAILURE_LIMIT = 50,
    GROUP_SHOWN = 5,
    BUGS_SHOWN = 6,
    REGISTERS_WIDTH = 64,
    EMITTED_BEFORE = 8,
    EMITTED_SHOWN = 15
};

void terminal_heading(Text *out, const ResultEntry *result, const Look *look)
{
    look_add(out, look, sign_of(result->status, result->excuse).colour,
             status_name(result->status));
    text_format(out, "  %s (%s)  %s", result->target, result->route->name, result->name);
    if (strchr(result->runtime, ':'))
        text_format(out, "  [%s]", result->runtime);
}

static void add_field(Text *out, const char *label, const char *text)
{
    char *cursor = copy(out->arena, text_or(text, ""));
    Strings lines = {.arena = out->arena};
    for (const char *line; (line = next_line(&cursor));)
        strings_add(&lines, line);
    size_t skipped =
        lines.count > OUTPUT_HEAD + OUTPUT_TAIL + 1 ? lines.count - OUTPUT_HEAD - OUTPUT_TAIL : 0;
    for (size_t i = 0; i < lines.count; i++) {
        const char *line = lines.items[i];
        if (skipped && i == OUTPUT_HEAD) {
            line = format(out->arena, "[%zu more lines]", skipped);
            i += skipped - 1;
        }
        size_t length = equal(label, "output") ? strnlen(line, LINE_LIMIT) : strlen(line);
        while ((line[length] & 0xc0) == 0x80)
            length--;
        text_format(out, "  %-8s  %.*s%s\n", i ? "" : label, (int)length, line,
                    line[length] ? "..." : "");
    }
}

static void add_list(Text *out, const char *label, const Strings *lines, const char *between)
{
    add_field(out, label, strings_join(out->arena, lines, between));
}

static void add_registers(Text *out, const EvidenceSummary *evidence)
{
    Text all = {.arena = out->arena};
    size_t line_start = 0;
    for (size_t i = 0; i < evidence->register_names.count; i++) {
        if (all.size - line_start > REGISTERS_WIDTH) {
            text_add_char(&all, '\n');
            line_start = all.size;
        } else if (i) {
            text_add_char(&all, ' ');
        }
        text_format(&all, "%s=%s", evidence->register_names.items[i],
                    evidence->register_values.items[i]);
    }
    add_field(out, "regs", text_string(&all));
}

// The lines around the one that is marked.
static void add_emitted(Text *out, const Strings *lines)
{
    size_t first = 0;
    for (size_t i = EMITTED_BEFORE; i < lines->count; i++)
        if (starts_with(lines->items[i], "=>"))
            first = i - EMITTED_BEFORE;
    Strings shown = {.arena = out->arena};
    for (size_t i = first; i < lines->count && shown.count < EMITTED_SHOWN; i++)
        strings_add(&shown, lines->items[i]);
    add_list(out, "emitted", &shown, "\n");
}

static void add_origins(Text *out, const Explanation *explanation)
{
    Arena *arena = out->arena;
    const Origin *origins = explanation->origins;
    Strings others = {.arena = arena};
    add_emitted(out, &explanation->evidence.emitted);
    if (!explanation->origin_count)
        return;
    const char *place = origins->line ? format(arena, ", at %s:%zu",
                                               path_shown(arena, origins->file), origins->line)
                                      : "";
    add_field(out, "origin", format(arena, "%s%s", origins->function, place));
    add_field(out, "", origins->why);
    add_list(out, "", &explanation->evidence.source, "\n");
    for (size_t i = 1; i < explanation->origin_count; i++)
        strings_add(&others, origin_words(arena, &origins[i]));
    add_list(out, "or else", &others, "\n");
}

// Where a cause is named, the code and the registers are in the results for whoever doubts it.
void terminal_explanation(Text *out, const Explanation *explanation)
{
    const Cause *cause = &explanation->cause;
    const EvidenceSummary *evidence = &explanation->evidence;
    add_field(out, "progress", progress_words(out->arena, &explanation->progress));
    if (cause->id) {
        add_field(out, "cause",
                  format(out->arena, "%s [%s]", text_or(cause->summary, ""), cause->id));
        add_field(out, "how sure", certainty_meaning(cause->certainty));
        add_list(out, "evidence", &cause->evidence, "\n");
        add_field(out, "fix", cause->fix);
    } else {
        if (!evidence->emitted.count)
            add_list(out, "code", &evidence->code, "\n");
        add_list(out, "call", &evidence->call, "\n");
        add_registers(out, evidence);
        add_list(out, "missing", &evidence->not_found, ", ");
    }
    for (EACH(const Suspect, suspect, explanation->suspects, explanation->suspect_count))
        add_field(out, "suspect", suspect_words(out->arena, suspect));
    add_origins(out, explanation);
    add_list(out, "managed", &evidence->managed, "\n");
    add_field(out, "tried", experiments_words(out->arena, explanation));
    add_list(out, "stack", &evidence->backtrace, "\n");
    add_list(out, "note", &evidence->remarks, "\n");
}

// The heading, the reason, the output and the command that repeats it. `folder` is the run's.
static void add_failure(Text *out, const ResultEntry *entry, const char *folder, const Look *look)
{
    Result result = result_load(out->arena, entry);
    const char *headline = result.explanation.evidence.headline;
    terminal_heading(out, entry, look);
    if (!headline ||
        (!result.explanation.evidence.assertion && !starts_with(headline, entry->reason)))
        text_format(out, "\n  %s", entry->reason);
    if (headline)
        text_format(out, "\n  %s", headline);
    text_add_char(out, '\n');
    add_field(out, "places", result.finding.places);
    terminal_explanation(out, &result.explanation);
    add_field(out, "cure", result.finding.cure);
    add_field(out, "ir", result.finding.ir ? path_shown(out->arena, result.finding.ir) : NULL);
    add_field(out, "confirm", result.confirmation.summary);
    add_field(out, "step", result.verdict.step);
    add_field(out, "output", result.verdict.output);
    if (result.log)
        add_field(out, "log", path_shown(out->arena, path_join(out->arena, folder, result.log)));
    add_field(out, "repeat", result.repeat);
    if (result.finding.reproducer && result.repeat && !result.explanation.interrupt_at)
        add_field(out, "upstream", "for a report to send, give `export` in place of `run`");
}

static void add_summary(Text *out, const Column *column, const Summary *summary, const Look *look)
{
    look_add(out, look, "1", column->target);
    text_format(out, " (%s): %s\n", column->route->name, summary->ran);
    for (size_t i = 0; i < summary->reach.count; i++)
        text_format(out, "  %s\n", summary->reach.items[i]);
    if (summary->known)
        text_format(out, "  known: %s\n", summary->known);
    if (summary->next)
        text_format(out, "  next:  %s\n", summary->next);
}

static void add_item(Text *out, const char *symbol, const char *text, const Look *look)
{
    size_t length = strnlen(text, look->width > 8 ? look->width - 7 : 1);
    if (strlen(text) <= length + 3)
        length = strlen(text);
    while ((text[length] & 0xc0) == 0x80)
        length--;
    text_format(out, "  %s %.*s%s\n", symbol, (int)length, text, text[length] ? "..." : "");
}

// There is room for these only where one target ran. matrix.html has them for each.
static void add_particulars(Text *out, const Summary *summary, const Look *look)
{
    if (summary->bugs.count)
        text_add(out, "\nKnown bugs:\n");
    for (size_t i = 0; i < summary->bugs.count && i < BUGS_SHOWN; i++)
        add_item(out, "-", summary->bugs.items[i], look);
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

static bool is_inherited(const ResultEntry *entry)
{
    Arena scratch = {0};
    bool inherited = result_load(&scratch, entry).verdict.rung != NULL;
    arena_free(&scratch);
    return inherited;
}

static const char *group_key(Arena *arena, const ResultEntry *entry, const char *first)
{
    return format(arena, "%s %s %s", entry->target, entry->runtime, first);
}

// The first cell of a group has the names of the others, and each of those has `true`.
static json_t *find_groups(const Results *results)
{
    json_t *groups = json_object();
    for (EACH(const ResultEntry, entry, results->cells, results->count)) {
        Arena scratch = {0};
        const char *like =
            status_is_red(entry->status) ? result_load(&scratch, entry).explanation.like : NULL;
        const ResultEntry *first =
            like ? results_find(results, like, entry->target, entry->runtime) : NULL;
        if (first && status_is_red(first->status)) {
            const char *key = group_key(&scratch, entry, like);
            if (!json_object_get(groups, key))
                json_object_set_new(groups, key, json_array());
            json_array_append_new(json_object_get(groups, key), json_text(entry->name));
            json_object_set_new(groups, group_key(&scratch, entry, entry->name), json_true());
        }
        arena_free(&scratch);
    }
    return groups;
}

static void add_group(Text *out, const json_t *names)
{
    Strings shown = {.arena = out->arena};
    size_t count = json_array_size(names);
    for (size_t i = 0; i < count && i < GROUP_SHOWN; i++)
        strings_add(&shown, json_string_value(json_array_get(names, i)));
    if (count)
        add_field(out, "alike",
                  format(out->arena, "%zu more failed in the same way: %s%s", count,
                         strings_join(out->arena, &shown, ", "),
                         count > GROUP_SHOWN ? ", ..." : ""));
}

// A cell that only inherits its status is not news, nor is one bad file once for each target.
static void add_failures(Text *out, const Results *results, const char *folder, const Look *look)
{
    size_t count = 0;
    const char *last_trouble = NULL;
    json_t *groups = find_groups(results);
    for (EACH(const ResultEntry, result, results->cells, results->count)) {
        if (result->status == STATUS_UNRESOLVED) {
            if (equal(result->reason, last_trouble) || is_inherited(result))
                continue;
            last_trouble = result->reason;
        } else if (!status_is_unexpected(result->status)) {
            continue;
        }
        const json_t *group = json_object_get(groups, group_key(out->arena, result, result->name));
        if (!json_is_true(group) && ++count <= FAILURE_LIMIT) {
            start_paragraph(out);
            add_failure(out, result, folder, look);
            add_group(out, group);
        }
    }
    json_decref(groups);
    if (count > FAILURE_LIMIT)
        text_format(out, "\n%zu more are in results.json\n", count - FAILURE_LIMIT);
}

void terminal_report(Text *out, const Results *results, const char *folder, const Look *look)
{
    Sheet sheet = sheet_make(out->arena, &(Report){.shown = results});
    const Matrix *matrix = &sheet.matrix;
    for (size_t i = 0; i < matrix->column_count; i++)
        add_summary(out, &matrix->columns[i], &sheet.summaries[i], look);
    grid_draw(out, matrix, look);
    if (matrix->column_count == 1)
        add_particulars(out, sheet.summaries, look);
    add_unavailable(out, results);
    coverage_text(out, results);
    hits_text(out, results);
    add_failures(out, results, folder, look);
    start_paragraph(out);
    text_format(out, "%zu cell%s%s%s\n", results->count, results->count == 1 ? "" : "s",
                results->count ? ": " : "", tally_words(out->arena, &matrix->total));
}
