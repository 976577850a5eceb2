#include "evidence/read_words.h"

#include "evidence/read_text.h"
#include "evidence/reports.h"
#include "evidence/symbols.h"

#include <string.h>

enum { TEXT_LIMIT = 128 << 10, QUOTE_LIMIT = 400, FRAMES_SHOWN = 40 };

// The last of the output, a trimmed line at a time.
static Strings last_lines(const Evidence *evidence)
{
    Strings lines = {.arena = evidence->arena};
    size_t size = strlen(evidence->output);
    char *cursor =
        copy(evidence->arena, evidence->output + (size > TEXT_LIMIT ? size - TEXT_LIMIT : 0));
    for (char *line; (line = next_line(&cursor));)
        if (!starts_with(line, "qemu: uncaught target signal"))
            strings_add(&lines, skip_space(trim(line)));
    return lines;
}

static const char *quoted(Arena *arena, const char *text)
{
    Strings words = split(arena, text, " \t\n");
    text = strings_join(arena, &words, " ");
    return printable(arena, text, strnlen(text, QUOTE_LIMIT));
}

static const char *groups_joined(Arena *arena, const Groups *found)
{
    Strings parts = {.arena = arena};
    const char *end = found->start[0];
    for (size_t i = 1; i < PATTERN_GROUPS; i++)
        // A group inside another says nothing more.
        if (found->size[i] && found->start[i] >= end) {
            strings_add(&parts, trim(group_text(arena, found, i)));
            end = found->start[i] + found->size[i];
        }
    return quoted(arena,
                  parts.count ? strings_join(arena, &parts, "; ") : group_text(arena, found, 0));
}

// A program may print what it likes and go on, so the words count only if it ended as they promise.
// A pasted text often leaves out how it ended.
static bool ended_as(const Evidence *evidence, const char *promise)
{
    const char *signal = evidence->signal;
    if (equal(promise, "abort"))
        return equal(signal, "SIGABRT");
    if (evidence->is_pasted || equal(signal, "SIGABRT") || equal(signal, "SIGTRAP") ||
        equal(signal, "SIGILL"))
        return true;
    return equal(promise, "exit") && !signal && !evidence->hung_after && evidence->ending &&
           !equal(evidence->ending, "exit status 0");
}

static bool has_what_it_needs(Evidence *evidence, size_t heading, const char *text)
{
    const char *needs = ini_value_under(&evidence->reports, heading, "needs");
    Pattern *pattern = reports_compile(evidence->arena, needs);
    const Thread *thread = evidence->threads;
    for (size_t i = 0; evidence->thread_count && i < thread->frame_count; i++)
        if (reports_fits(pattern, thread->frames[i].function))
            return true;
    return !needs || reports_fits(pattern, text);
}

static bool is_marked(Evidence *evidence, size_t heading, const char *text, Groups *found)
{
    const char *mark = ini_value_under(&evidence->reports, heading, "mark");
    return text && reports_match(evidence->arena, mark, text, found);
}

static const char *find_assertion(Evidence *evidence, const char *text)
{
    const Ini *reports = reports_load(evidence);
    Groups found;
    for (size_t i = 0; i < reports->count; i++) {
        if (!reports_is_heading(reports, i, "assertion") ||
            !ended_as(evidence, ini_value_under(reports, i, "ends")) ||
            !is_marked(evidence, i, text, &found) || !has_what_it_needs(evidence, i, text))
            continue;
        const char *words = groups_joined(evidence->arena, &found);
        if (!reports_match(evidence->arena, ini_value_under(reports, i, "unless"), words, NULL))
            return words;
    }
    return NULL;
}

static const char *line_around(Arena *arena, const char *text, const char *place)
{
    while (place > text && place[-1] != '\n')
        place--;
    return quoted(arena, first_line(arena, place));
}

// Words that the runtime ended with settle the matter, and any others are a hint.
static void find_statement(Evidence *evidence, size_t heading, const char *text)
{
    Arena *arena = evidence->arena;
    Groups found;
    bool is_asserted = is_marked(evidence, heading, evidence->assertion, &found);
    if (!is_asserted && !is_marked(evidence, heading, text, &found))
        return;
    if (!has_what_it_needs(evidence, heading, text))
        return;
    const char *line = is_asserted ? evidence->assertion : line_around(arena, text, found.start[0]);
    const char *unless = ini_value_under(&evidence->reports, heading, "unless");
    const char *sure = ini_value_under(&evidence->reports, heading, "sure");
    evidence->statement = reports_statement(evidence, heading, line, &found);
    evidence->statement.is_asserted = is_asserted && !reports_match(arena, unless, line, NULL) &&
                                      (!sure || reports_match(arena, sure, line, NULL));
    if (!evidence->statement.settle)
        evidence->statement.settle = "check that these words are about this failure";
}

void words_read(Evidence *evidence)
{
    if (!*evidence->output)
        return;
    Strings lines = last_lines(evidence);
    const char *text = strings_join(evidence->arena, &lines, "\n");
    const Ini *reports = reports_load(evidence);
    evidence->assertion = find_assertion(evidence, text);
    for (size_t i = 0; i < reports->count && !evidence->statement.cause; i++)
        if (reports_is_heading(reports, i, "words"))
            find_statement(evidence, i, text);
}

Strings words_managed_stack(Evidence *evidence)
{
    Arena *arena = evidence->arena;
    Strings names = {.arena = arena};
    if (evidence->is_pasted || (!evidence->signal && !evidence->assertion) || !*evidence->output)
        return names;
    Strings lines = last_lines(evidence);
    Evidence printed = text_blank(evidence);
    mono_report_read(&printed, &lines);
    formats_read(&printed, &lines, true);
    for (size_t i = 0; printed.thread_count && i < printed.threads->frame_count; i++) {
        const StackFrame *frame = &printed.threads->frames[i];
        if (frame->function && !frame->pc && !frame->module && names.count < FRAMES_SHOWN)
            strings_add(&names, quoted(arena, format(arena, "%s %s", frame_name(arena, frame),
                                                     frame->source ? frame->source : "")));
    }
    return names;
}
