#include "report/formats.h"

#include "report/changes.h"
#include "report/hits.h"

#include <string.h>

// For each target, an object of how many cells follow from each case.
static json_t *count_followers(const Results *results)
{
    json_t *targets = json_object();
    for (EACH(const ResultEntry, cell, results->cells, results->count)) {
        if (cell->status != STATUS_BLOCKED && cell->status != STATUS_UNRESOLVED)
            continue;
        if (!json_object_get(targets, cell->target))
            json_object_set_new(targets, cell->target, json_object());
        json_t *counts = json_object_get(targets, cell->target);
        Arena scratch = {0};
        const char *rung = result_load(&scratch, cell).verdict.rung;
        if (rung)
            json_object_set_new(
                counts, rung, json_integer(json_integer_value(json_object_get(counts, rung)) + 1));
        arena_free(&scratch);
    }
    return targets;
}

static bool is_broken(Rung rung)
{
    Status status = rung.cell->status;
    return status_is_red(status) ||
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
    for (EACH(const ResultEntry, cell, results->cells, results->count)) {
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
    const Results *shown = report->shown;
    Sheet sheet = {arena, report, shown, .matrix = matrix_make(arena, shown)};
    sheet.rungs = find_rungs(arena, shown, &sheet.matrix);
    sheet.summaries = arena_alloc(arena, (sheet.matrix.column_count + 1) * sizeof(Summary));
    for (size_t i = 0; i < sheet.matrix.column_count; i++)
        sheet.summaries[i] = summary_make(arena, shown, &sheet.matrix, i, sheet.rungs[i]);
    for (size_t i = 0; i < sheet.matrix.column_count && report->changes; i++)
        sheet.summaries[i].next =
            text_or(changes_next(arena, report->changes, shown, sheet.matrix.columns[i].target),
                    sheet.summaries[i].next);
    Strings gaps = results_gaps(arena, shown);
    sheet.gaps = gaps.count ? strings_join(arena, &gaps, "; ") : NULL;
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

const char *cell_verdict(Arena *arena, const ResultEntry *cell, const Result *result)
{
    Text text = {.arena = arena};
    text_format(&text, "%s%s%s", status_name(cell->status), *cell->reason ? ": " : "",
                clipped(arena, cell->reason, 400));
    if (result && result->verdict.runs > 1)
        text_format(&text, " (failed %zu of %zu runs)", result->verdict.failures,
                    result->verdict.runs);
    return text_string(&text);
}

static void add_line(Text *story, const char *label, const char *text)
{
    if (text && *text)
        text_format(story, "%-9s %s\n", label, clipped(story->arena, text, 1000));
}

const char *certainty_meaning(Certainty certainty)
{
    static const char *const meanings[CERTAINTY_COUNT] = {
        [CERTAINTY_SYMPTOM] = "symptom: this is what happened, and not why",
        [CERTAINTY_LIKELY] = "likely: the evidence fits this, and nothing else that is known",
        [CERTAINTY_PROVEN] = "proven by an experiment or the audit"};
    return meanings[certainty];
}

const char *suspect_words(Arena *arena, const Suspect *suspect)
{
    Text text = {.arena = arena};
    text_format(&text, "%s [%s]", text_or(suspect->summary, ""), suspect->id);
    for (size_t i = 0; i < suspect->evidence.count; i++)
        text_format(&text, "\n%s", suspect->evidence.items[i]);
    if (suspect->settle)
        text_format(&text, "\nto settle it: %s", suspect->settle);
    return text_string(&text);
}

const char *experiments_words(Arena *arena, const Explanation *explanation)
{
    static const char *const verbs[EFFECT_COUNT] = {[EFFECT_PASSED] = "passes",
                                                    [EFFECT_SAME] = "fails alike",
                                                    [EFFECT_DIFFERENT] = "fails otherwise",
                                                    [EFFECT_UNKNOWN] = "no answer"};
    Strings lines = {.arena = arena};
    for (Effect effect = EFFECT_COUNT; effect--;) {
        Strings changes = {.arena = arena};
        for (EACH(const Experiment, each, explanation->experiments, explanation->experiment_count))
            if (each->effect == effect)
                strings_add(&changes, each->detail && effect == EFFECT_UNKNOWN
                                          ? format(arena, "%s (%s)", each->change,
                                                   first_line(arena, each->detail))
                                          : each->change);
        if (changes.count)
            strings_add(&lines, format(arena, "%s: %s", verbs[effect],
                                       strings_join(arena, &changes, "; ")));
    }
    return strings_join(arena, &lines, "\n");
}

const char *cell_story(Arena *arena, const Result *result)
{
    Text story = {.arena = arena};
    const Verdict *verdict = &result->verdict;
    const Cause *cause = &result->explanation.cause;
    add_line(&story, "like", result->explanation.like);
    add_line(&story, "progress", progress_words(arena, &result->explanation.progress));
    add_line(&story, "cause", cause->summary);
    add_line(&story, "how sure", certainty_meaning(cause->certainty));
    for (size_t i = 0; i < cause->evidence.count && i < 8; i++)
        add_line(&story, "evidence", cause->evidence.items[i]);
    add_line(&story, "fix", cause->fix);
    for (EACH(const Suspect, suspect, result->explanation.suspects,
              result->explanation.suspect_count))
        add_line(&story, "suspect", suspect_words(arena, suspect));
    add_line(&story, "managed", strings_join(arena, &result->explanation.evidence.managed, "\n"));
    add_line(&story, "tried", experiments_words(arena, &result->explanation));
    add_line(&story, "hit", hits_words(arena, &result->explanation));
    add_line(&story, "step", verdict->step);
    add_line(&story, "repeat", result->repeat);
    if (verdict->output && *verdict->output)
        text_format(&story, "\n%s", clipped(arena, verdict->output, 4000));
    return text_string(&story);
}

const char *clipped(Arena *arena, const char *text, size_t limit)
{
    size_t size = strlen(text);
    if (size <= limit)
        return printable(arena, text, size);
    size_t head = limit / 2, tail = size - limit / 2;
    head = text_character_start(text, head);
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
