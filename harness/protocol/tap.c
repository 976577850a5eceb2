#include "protocol/protocol.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { INDENT = 4, DEPTH_LIMIT = 16, MOST_UNREACHED = 1000000, OUTPUT_LIMIT = 4096 };

// The stream itself, or a subtest's.
typedef struct {
    size_t seen;
    long planned; // -1 until there is a plan
} Level;

typedef struct {
    Arena *arena;
    TestOutcomes outcomes;
    Level levels[DEPTH_LIMIT];
    Text comments; // since the last test line
    bool has_bailed_out;
} Reader;

static bool is_word(const char *line, const char *word)
{
    return starts_with(line, word) &&
           (!line[strlen(word)] || isspace((unsigned char)line[strlen(word)]));
}

static bool is_test_line(const char *line)
{
    return is_word(line, "ok") || is_word(line, "not ok");
}

static bool is_plan(const char *line)
{
    if (!starts_with(line, "1..") || !isdigit((unsigned char)line[3]))
        return false;
    const char *rest = skip_space(line + 3 + strspn(line + 3, "0123456789"));
    return !*rest || *rest == '#' || starts_with(rest, "todo");
}

bool tap_is_spoken(const char *output)
{
    Arena scratch = {0};
    char *cursor = copy(&scratch, output);
    bool has_plan = false, has_test = false, is_sure = starts_with(output, "TAP version ");
    for (const char *line; !is_sure && (line = next_line(&cursor));) {
        has_plan = has_plan || is_plan(line);
        has_test = has_test || is_test_line(line);
        is_sure = (has_plan && has_test) || (is_plan(line) && starts_with(line, "1..0 #")) ||
                  (starts_with(line, "not ok ") && isdigit((unsigned char)line[strlen("not ok ")]));
    }
    arena_free(&scratch);
    return is_sure;
}

static void note_problem(Reader *reader, const char *problem)
{
    if (!reader->outcomes.problem)
        reader->outcomes.problem = problem;
}

// "3.2" is the second test of the subtest that will be reported as the third.
static const char *name_of(const Reader *reader, size_t depth, size_t number)
{
    Text name = {.arena = reader->arena};
    for (size_t i = 0; i < depth; i++)
        text_format(&name, "%zu.", reader->levels[i].seen + 1);
    text_format(&name, "%zu", number);
    return name.bytes;
}

// What follows "# TODO" or "# SKIP"; NULL if the line has no such directive.
static const char *directive(const char *line, const char *word)
{
    for (const char *at = line; (at = strchr(at, '#')); at++)
        if ((at == line || at[-1] != '\\') &&
            strncasecmp(skip_space(at + 1), word, strlen(word)) == 0)
            return skip_space(at + 1);
    return NULL;
}

static Fate fate_of(const char *line)
{
    bool is_ok = *line == 'o';
    if (directive(line, "todo") && is_ok)
        return FATE_PASSED;
    if (!is_ok)
        return FATE_FAILED;
    return directive(line, "skip") ? FATE_SKIPPED : FATE_PASSED;
}

static void attach_comments(Reader *reader)
{
    TestOutcomes *outcomes = &reader->outcomes;
    Part *last = outcomes->count ? &outcomes->tests[outcomes->count - 1] : NULL;
    if (last && last->fate == FATE_FAILED && reader->comments.size)
        last->output = copy(reader->arena, text_string(&reader->comments));
    reader->comments.size = 0;
}

// A subtest that its parent marks TODO is expected to fail, in each of its own tests too.
static void excuse_subtests(Reader *reader, const char *name)
{
    const char *prefix = format(reader->arena, "%s.", name);
    for (size_t i = reader->outcomes.count;
         i-- && starts_with(reader->outcomes.tests[i].name, prefix);)
        if (reader->outcomes.tests[i].fate == FATE_FAILED)
            reader->outcomes.tests[i].expected = "TODO";
}

static void take_test(Reader *reader, size_t depth, const char *line)
{
    Level *level = &reader->levels[depth];
    const char *rest = skip_space(line + strlen(*line == 'o' ? "ok" : "not ok"));
    size_t number = ++level->seen;
    if (isdigit((unsigned char)*rest) && strtoul(rest, NULL, 10) != number && !depth)
        note_problem(reader, format(reader->arena, "test %lu came where test %zu was due",
                                    strtoul(rest, NULL, 10), number));
    attach_comments(reader);
    Part test = {name_of(reader, depth, number), .fate = fate_of(line)};
    if (test.fate != FATE_PASSED)
        test.reason = copy(reader->arena, line);
    if (test.fate == FATE_FAILED && directive(line, "todo"))
        test.expected = "TODO";
    if (test.expected)
        excuse_subtests(reader, test.name);
    *APPEND(reader->arena, reader->outcomes.tests, reader->outcomes.count) = test;
    for (size_t i = depth + 1; i < DEPTH_LIMIT; i++)
        reader->levels[i] = (Level){.planned = -1};
}

static void take_plan(Reader *reader, size_t depth, const char *line)
{
    Level *level = &reader->levels[depth];
    if (level->planned >= 0 && !depth)
        note_problem(reader, "it printed more than one plan");
    level->planned = strtol(line + strlen("1.."), NULL, 10);
    if (!level->planned && !depth)
        reader->outcomes.skipped =
            strchr(line, '#') ? skip_space(strchr(line, '#') + 1) : "it planned no tests";
}

static void take_line(Reader *reader, const char *line)
{
    size_t spaces = strspn(line, " "), depth = spaces / INDENT;
    const char *text = line + spaces;
    bool is_aligned = spaces % INDENT == 0 && depth < DEPTH_LIMIT;
    if (starts_with(text, "Bail out!")) {
        reader->has_bailed_out = true;
        reader->outcomes.problem = text;
    } else if (is_aligned && is_test_line(text)) {
        take_test(reader, depth, text);
    } else if (is_aligned && is_plan(text)) {
        take_plan(reader, depth, text);
    } else if (reader->comments.size < OUTPUT_LIMIT) {
        text_format(&reader->comments, "%.300s\n", line);
    }
}

static void add_unreached(Reader *reader, bool ended_well)
{
    const Level *top = reader->levels;
    TestOutcomes *outcomes = &reader->outcomes;
    size_t last = top->planned > 0 ? (size_t)top->planned : 0;
    // With the plan still to come, some test was next.
    if (top->planned < 0 && top->seen && !ended_well && !reader->has_bailed_out)
        last = top->seen + 1;
    for (size_t number = top->seen + 1; number <= last && number - top->seen <= MOST_UNREACHED;
         number++) {
        const char *name = name_of(reader, 0, number);
        *APPEND(reader->arena, outcomes->tests, outcomes->count) =
            (Part){name, .fate = FATE_UNREACHED};
        if (number == top->seen + 1)
            outcomes->in_flight = name;
    }
}

TestOutcomes tap_read(Arena *arena, const char *output, bool ended_well, bool needs_plan)
{
    Reader reader = {arena, .comments.arena = arena};
    for (size_t i = 0; i < DEPTH_LIMIT; i++)
        reader.levels[i].planned = -1;
    char *cursor = copy(arena, output);
    for (const char *line; !reader.has_bailed_out && (line = next_line(&cursor));)
        take_line(&reader, line);
    attach_comments(&reader);
    const Level *top = reader.levels;
    if (top->planned >= 0 && (size_t)top->planned != top->seen)
        note_problem(&reader, format(arena, "it planned %ld tests and reported %zu", top->planned,
                                     top->seen));
    if (top->planned < 0 && needs_plan)
        note_problem(&reader, "it printed no plan, such as 1..5");
    reader.outcomes.has_no_end_mark = top->planned < 0;
    add_unreached(&reader, ended_well);
    return reader.outcomes;
}
