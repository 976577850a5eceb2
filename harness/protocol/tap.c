// Versions 12 and 13 are read as `prove` reads them, and version 14 as its specification says.
#include "base/random.h"
#include "judge/wording.h"
#include "protocol/protocol.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum {
    INDENT = 4,
    DEPTH_LIMIT = 16,
    NAME_SIZE = 24 * DEPTH_LIMIT,
    QUOTED = 300,
    MOST_UNREACHED = 20000
};
typedef enum { MARK_NONE, MARK_TODO, MARK_SKIP } Mark;

// The stream itself, or a subtest's.
typedef struct {
    size_t seen, planned, last_number;
    bool has_plan, is_closed; // a plan that follows a test closes it
    size_t first_child;       // where in the outcomes the subtests of its next test start
} Level;

typedef struct {
    TestOutcomes *outcomes;
    Level levels[DEPTH_LIMIT];
    long version;       // 0 until one is given
    uint64_t disorder;  // 0 whenever the numbers so far are 1 to N, in any order
    size_t yaml_indent; // 0 outside a YAML block
    const char *todo;   // the numbers after an old plan's "todo", each between spaces; or NULL
    Text comments;      // since the last test line
    Part *failure;      // that line's test, if it failed
    bool is_spoken, is_strict, has_bailed_out;
} Reader;

#define breach(reader, ...) outcomes_complain((reader)->outcomes, WATCH_BREACH, __VA_ARGS__)

static bool ends_word(char next)
{
    return !isalnum((unsigned char)next) && next != '_';
}

// What follows "ok" or "not ok"; NULL if the line is no test's.
static const char *after_verdict(const char *line)
{
    const char *ok = starts_with(line, "not ") ? line + strlen("not ") : line;
    return starts_with(ok, "ok") && ends_word(ok[2]) ? skip_space(ok + 2) : NULL;
}

// Only the first # can start a directive. Version 14 passes over one that is part of a word.
static Mark find_mark(const Reader *reader, const char *line)
{
    for (const char *at = line + 1; *at; at++) {
        if (*at == '\\' && at[1]) {
            at++;
            continue;
        }
        if (*at != '#' || (reader->version == 14 && !strchr(" \t\\", at[-1])))
            continue;
        const char *word = skip_space(at + 1);
        if (!strncasecmp(word, "todo", 4) && ends_word(word[4]))
            return MARK_TODO;
        if (!strncasecmp(word, "skip", 4))
            return MARK_SKIP;
        if (reader->version != 14 || word != at + 1)
            break;
    }
    return MARK_NONE;
}

// "3.2" is the second test of the subtest that will be reported as the third.
static const char *name_of(const Reader *reader, size_t depth, size_t number, char *name)
{
    char *end = name;
    for (size_t i = 0; i < depth; i++)
        end += sprintf(end, "%zu.", reader->levels[i].seen + 1);
    sprintf(end, "%zu", number);
    return name;
}

static void attach_comments(Reader *reader)
{
    outcomes_attach(reader->outcomes, reader->failure, &reader->comments);
    reader->failure = NULL;
    reader->comments.size = 0;
}

static uint64_t scramble(uint64_t number)
{
    return random_next(&number);
}

// Counts a test of the stream itself, and returns the number that names it.
static size_t take_number(Reader *reader, const char *rest)
{
    Level *top = reader->levels;
    size_t due = reader->version == 14 ? top->last_number + 1 : top->seen;
    size_t number = isdigit((unsigned char)*rest) ? strtoul(rest, NULL, 10) : due;
    if (top->is_closed)
        breach(reader, "its plan is neither before its tests nor after them");
    if (reader->version != 14 && number != due) {
        breach(reader, "test %zu came where test %zu was due", number, due);
        return due;
    }
    reader->disorder += scramble(number) - scramble(top->seen);
    top->last_number = number;
    return number;
}

// A subtest that its parent marks TODO is expected to fail, in each of its own tests too.
static void excuse_subtests(TestOutcomes *outcomes, size_t first)
{
    for (Part *test = outcomes->tests + first; test < outcomes->tests + outcomes->count; test++)
        if (test->fate == FATE_FAILED)
            test->expected = test->reason;
}

static void take_test(Reader *reader, size_t depth, const char *line)
{
    TestOutcomes *outcomes = reader->outcomes;
    Level *level = &reader->levels[depth];
    const Level *inner = depth + 1 < DEPTH_LIMIT ? level + 1 : &(Level){0};
    const char *rest = after_verdict(line);
    char name[NAME_SIZE], listed[NAME_SIZE];
    attach_comments(reader);
    level->seen++;
    size_t number = depth ? level->seen : take_number(reader, rest);
    Part test = {name_of(reader, depth, number, name), FATE_FAILED, .reason = line};
    Mark mark = find_mark(reader, line);
    if (reader->todo && sprintf(listed, " %.24s ", name) > 0 && strstr(reader->todo, listed))
        mark = MARK_TODO;
    bool is_ok = *line == 'o';
    if (mark == MARK_SKIP && (is_ok || reader->version == 14))
        test.fate = FATE_SKIPPED;
    else if (is_ok && inner->has_plan && inner->planned != inner->seen)
        test.reason = "its subtest did not meet its plan";
    else if (is_ok)
        test = (Part){name, .fate = FATE_PASSED};
    if (mark == MARK_TODO && test.fate == FATE_FAILED)
        test.expected = line;
    if (mark == MARK_TODO && level->first_child < outcomes->count)
        excuse_subtests(outcomes, level->first_child);
    Part *kept = outcomes_add(outcomes, test);
    // A test is known only by its number, which another may take.
    if (kept && test.fate == FATE_FAILED)
        kept->answer = digest_of_words(outcomes->arena,
                                       copy_bytes(outcomes->arena, rest, strnlen(rest, QUOTED)));
    if (test.fate == FATE_FAILED)
        reader->failure = kept;
    level->first_child = outcomes->count;
    for (size_t i = depth + 1; i < DEPTH_LIMIT; i++)
        reader->levels[i] = (Level){.first_child = outcomes->count};
    // "not ok to go on" is prose.
    if (!depth && !is_ok && !isalpha((unsigned char)*rest))
        reader->is_spoken = true;
}

// False if the line is no plan.
static bool take_plan(Reader *reader, size_t depth, const char *line)
{
    if (!starts_with(line, "1..") || !isdigit((unsigned char)line[3]))
        return false;
    char *end;
    size_t planned = strtoul(line + 3, &end, 10);
    const char *rest = skip_space(end);
    bool lists_todo = !reader->version && starts_with(rest, "todo ");
    if (*rest && *rest != '#' && !lists_todo && (planned || reader->version))
        return false;
    Level *level = &reader->levels[depth];
    if (level->has_plan && !depth) {
        breach(reader, "it printed more than one plan");
        return true;
    }
    level->has_plan = true;
    level->planned = planned;
    level->is_closed = level->seen;
    if (depth)
        return true;
    Arena *arena = reader->outcomes->arena;
    if (lists_todo)
        reader->todo = format(arena, "%.*s ", TEST_TEXT_LIMIT, rest);
    if (!planned)
        reader->outcomes->skipped = *rest == '#'
                                        ? format(arena, "%.*s", QUOTED, skip_space(rest + 1))
                                        : "it planned no tests";
    if (planned || *rest == '#')
        reader->is_spoken = true;
    return true;
}

// False if the line gives no version.
static bool take_version(Reader *reader, const char *line)
{
    static const char opening[] = "TAP version ";
    if (strncasecmp(line, opening, strlen(opening)) != 0)
        return false;
    char *end;
    long version = strtol(line + strlen(opening), &end, 10);
    if (end == line + strlen(opening) || *skip_space(end))
        return false;
    reader->is_spoken = true;
    if (reader->version || reader->levels->seen || reader->levels->has_plan)
        breach(reader, "its TAP version is not its first line of TAP");
    else if (version != 13 && version != 14)
        breach(reader, "it gives TAP version %ld, and only 13 and 14 may be given", version);
    else
        reader->version = version;
    return true;
}

// Whether the line is part of a YAML block. One that is indented too little ends the block.
static bool take_yaml(Reader *reader, const char *text, size_t indent)
{
    if (reader->yaml_indent && *text && indent < reader->yaml_indent) {
        if (reader->version)
            breach(reader, "a YAML block does not end with ...");
        reader->yaml_indent = 0;
    }
    if (reader->yaml_indent) {
        if (indent == reader->yaml_indent && starts_with(text, "...") && !*skip_space(text + 3))
            reader->yaml_indent = 0;
        return true;
    }
    if (starts_with(text, "---") && (!text[3] || text[3] == ' '))
        reader->yaml_indent = indent;
    return reader->yaml_indent;
}

// False for a line that says nothing about the results.
static bool take_statement(Reader *reader, const char *text, size_t indent, bool is_aligned)
{
    if (is_aligned && after_verdict(text)) {
        take_test(reader, indent / INDENT, text);
        return true;
    }
    if (is_aligned && take_plan(reader, indent / INDENT, text))
        return true;
    if (!indent && take_version(reader, text))
        return true;
    if (reader->version && is_aligned && starts_with_any(text, WORDS("pragma +", "pragma -"))) {
        const char *strict = indent ? NULL : strstr(text, "strict");
        if (strict && strchr("+-", strict[-1]) && ends_word(strict[strlen("strict")]))
            reader->is_strict = strict[-1] == '+';
        return true;
    }
    if (reader->is_strict && *text && *text != '#' && indent < INDENT)
        breach(reader, "under pragma +strict, this is not TAP: %.*s", QUOTED, text);
    return false;
}

static bool take_line(void *context, const char *line)
{
    Reader *reader = context;
    const char *text = skip_space(line);
    size_t indent = (size_t)(text - line);
    bool is_yaml = take_yaml(reader, text, indent);
    if (!strncasecmp(text, "Bail out!", strlen("Bail out!")) && !(is_yaml && reader->version)) {
        reader->has_bailed_out = reader->is_spoken = true;
        reader->outcomes->watch = (Watch){0};
        breach(reader, "%.*s", QUOTED, text);
        return false;
    }
    bool is_aligned =
        strspn(line, " ") == indent && indent % INDENT == 0 && indent / INDENT < DEPTH_LIMIT;
    if (is_yaml || !take_statement(reader, text, indent, is_aligned)) {
        add_within_limit(&reader->comments, line, strnlen(line, QUOTED));
        add_within_limit(&reader->comments, "\n", 1);
    }
    return true;
}

static void add_unreached(Reader *reader)
{
    const Level *top = reader->levels;
    TestOutcomes *outcomes = reader->outcomes;
    size_t last = top->planned;
    // With the plan still to come, some test was next. How far a hang got may depend on the clock.
    if (!top->has_plan && top->seen && !reader->has_bailed_out && outcomes->ending &&
        outcomes->ending != MANNER_HANG)
        last = top->seen + 1;
    if (last > top->seen + MOST_UNREACHED)
        last = top->seen + 1;
    for (size_t number = top->seen + 1; number <= last && !outcomes->is_full; number++) {
        char name[NAME_SIZE];
        const Part *test = outcomes_add(
            outcomes, (Part){name_of(reader, 0, number, name), .fate = FATE_UNREACHED});
        if (test && !outcomes->in_flight)
            outcomes->in_flight = test->name;
    }
}

bool tap_read(FILE *stream, bool is_declared, TestOutcomes *outcomes)
{
    Reader reader = {outcomes, .comments.arena = outcomes->arena};
    const Level *top = reader.levels;
    read_lines(stream, take_line, &reader, outcomes);
    attach_comments(&reader);
    if (top->has_plan && top->planned != top->seen)
        breach(&reader, "it planned %zu tests and reported %zu", top->planned, top->seen);
    if (!top->has_plan && (is_declared || reader.version))
        breach(&reader, "it printed no plan, such as 1..5");
    if (reader.yaml_indent && reader.version)
        breach(&reader, "a YAML block does not end with ...");
    // What is indented after the last test of a whole stream belongs to no test.
    if (top->has_plan && top->planned == top->seen)
        outcomes->count = top->first_child;
    outcomes->has_no_end_mark = !top->has_plan;
    if (reader.disorder) {
        breach(&reader, "the numbers of its %zu tests are not 1 to %zu", top->seen, top->seen);
        outcomes_name_apart(outcomes);
    } else {
        add_unreached(&reader);
    }
    return is_declared || reader.is_spoken || (top->has_plan && top->seen);
}
