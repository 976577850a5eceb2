#include "report/failure.h"

#include "base/path.h"
#include "base/shell.h"
#include "report/formats.h"

#include <ctype.h>
#include <string.h>

enum {
    OUTPUT_HEAD = 12,
    OUTPUT_TAIL = 12,
    LINE_LIMIT = 300,
    REGISTERS_WIDTH = 64,
    EMITTED_BEFORE = 8,
    EMITTED_SHOWN = 15,
    FOLDED_LINES = 6,
    LEAST_WIDTH = 40
};

void failure_heading(Text *out, const ResultEntry *result, const Look *look)
{
    look_add(out, look, sign_of(result->status, result->excuse).colour,
             status_name(result->status));
    text_format(out, "  %s (%s)  %s  [%s]", result->target, result->route->name, result->name,
                result->runtime);
}

// Paths below the current folder lose its name.
static const char *with_short_paths(Arena *arena, const char *text)
{
    const char *here = path_absolute(arena, "");
    if (equal(here, "/"))
        return text;
    Text kept = {.arena = arena};
    for (const char *at = text; *at;) {
        bool starts_path =
            at == text || !(isalnum((unsigned char)at[-1]) || strchr("/._-", at[-1]));
        if (starts_path && starts_with(at, here))
            at += strlen(here);
        else
            text_add_char(&kept, *at++);
    }
    return text_string(&kept);
}

// Breaks lines at spaces. Of a very long one, such as a call with forty arguments, the ends are kept.
static void add_folded(Text *out, const char *text, const Look *look)
{
    size_t width = (look->width > LEAST_WIDTH ? look->width : LEAST_WIDTH) - strlen("    ");
    Strings paragraphs = split(out->arena, with_short_paths(out->arena, text), "\n");
    for (EACH(const char *, paragraph, paragraphs.items, paragraphs.count)) {
        Strings lines = {.arena = out->arena};
        for (const char *at = *paragraph; *at;) {
            size_t length = strnlen(at, width);
            while (length && at[length] && at[length] != ' ')
                length--;
            if (!length)
                length = 1 + strcspn(at + 1, " ");
            strings_add(&lines, copy_bytes(out->arena, at, length));
            at = skip_space(at + length);
        }
        for (size_t i = 0; i < lines.count; i++)
            if (i < FOLDED_LINES / 2 || i + FOLDED_LINES / 2 >= lines.count)
                text_format(out, "%s%s\n", i ? "    " : "  ", lines.items[i]);
            else if (i == FOLDED_LINES / 2)
                text_add(out, "    [...]\n");
    }
}

void failure_field(Text *out, const char *label, const char *text)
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
        length = text_character_start(line, length);
        text_format(out, "  %-8s  %.*s%s\n", i ? "" : label, (int)length, line,
                    line[length] ? "..." : "");
    }
}

static void add_list(Text *out, const char *label, const Strings *lines, const char *between)
{
    failure_field(out, label, strings_join(out->arena, lines, between));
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
    failure_field(out, "regs", text_string(&all));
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
    failure_field(out, "origin", format(arena, "%s%s", origins->function, place));
    failure_field(out, "", origins->why);
    add_list(out, "", &explanation->evidence.source, "\n");
    for (size_t i = 1; i < explanation->origin_count; i++)
        strings_add(&others, origin_words(arena, &origins[i]));
    add_list(out, "or else", &others, "\n");
}

// Where a cause is named, the code and the registers are in the results for whoever doubts it.
void failure_explanation(Text *out, const Explanation *explanation)
{
    const Cause *cause = &explanation->cause;
    const EvidenceSummary *evidence = &explanation->evidence;
    failure_field(out, "progress", progress_words(out->arena, &explanation->progress));
    if (cause->id) {
        failure_field(out, "cause",
                      format(out->arena, "%s [%s]", text_or(cause->summary, ""), cause->id));
        failure_field(out, "how sure", certainty_meaning(cause->certainty));
        add_list(out, "evidence", &cause->evidence, "\n");
        failure_field(out, "fix", cause->fix);
    } else {
        if (!evidence->emitted.count)
            add_list(out, "code", &evidence->code, "\n");
        add_list(out, "call", &evidence->call, "\n");
        add_registers(out, evidence);
        add_list(out, "missing", &evidence->not_found, ", ");
    }
    for (EACH(const Suspect, suspect, explanation->suspects, explanation->suspect_count))
        failure_field(out, "suspect", suspect_words(out->arena, suspect));
    add_origins(out, explanation);
    add_list(out, "managed", &evidence->managed, "\n");
    failure_field(out, "tried", experiments_words(out->arena, explanation));
    add_list(out, "stack", &evidence->backtrace, "\n");
    add_list(out, "note", &evidence->remarks, "\n");
}

const char *failure_command(Arena *arena, const Results *results, const char *command)
{
    const char *folder = path_real(arena, json_get_text(results->about, "folder", "."));
    if (!command || !folder || equal(folder, path_real(arena, ".")))
        return command;
    return format(arena, "cd %s && %s", shell_printable(arena, shell_quote(arena, folder)),
                  command);
}

// NULL unless the run was a sweep that did not shrink.
static const char *with_shrinking(Arena *arena, const Results *results)
{
    const json_t *command = json_object_get(results->about, "command");
    Strings kept = {.arena = arena};
    for (size_t i = 0; i < json_array_size(command); i++) {
        const char *word = text_or(json_string_value(json_array_get(command, i)), "");
        if (!equal(word, "--no-shrink"))
            strings_add(&kept, word);
    }
    return kept.count < json_array_size(command) ? shell_join(arena, kept.items) : NULL;
}

const char *failure_next(Arena *arena, const Results *results, const ResultEntry *cell)
{
    Result result = result_load(arena, cell);
    const char *other = cell->status == STATUS_BLOCKED ? result.verdict.rung : NULL;
    if (!result.repeat)
        other = result.explanation.like;
    const ResultEntry *first =
        other ? results_find(results, other, cell->target, cell->runtime) : NULL;
    const char *repeat = text_or(first ? result_load(arena, first).repeat : NULL, result.repeat);
    return repeat || !status_is_red(cell->status) ? repeat : with_shrinking(arena, results);
}

void failure_text(Text *out, const ResultEntry *entry, const Results *results, const Look *look)
{
    Result result = result_load(out->arena, entry);
    const char *headline = result.explanation.evidence.headline;
    failure_heading(out, entry, look);
    text_add_char(out, '\n');
    if (!headline ||
        (!result.explanation.evidence.assertion && !starts_with(headline, entry->reason)))
        add_folded(out, entry->reason, look);
    if (headline)
        add_folded(out, headline, look);
    failure_field(out, "places", result.finding.places);
    failure_explanation(out, &result.explanation);
    failure_field(out, "cure", result.finding.cure);
    failure_field(out, "ir", result.finding.ir ? path_shown(out->arena, result.finding.ir) : NULL);
    failure_field(out, "confirm", result.confirmation.summary);
    failure_field(out, "step", result.verdict.step);
    failure_field(out, "output", with_short_paths(out->arena, text_or(result.verdict.output, "")));
    if (result.log)
        failure_field(out, "log",
                      path_shown(out->arena, path_join(out->arena, results->folder, result.log)));
    failure_field(out, "repeat", failure_command(out->arena, results, result.repeat));
    if (result.finding.reproducer && result.repeat && !result.explanation.interrupt_at)
        failure_field(out, "upstream", "for a report to send, give `export` in place of `run`");
}
