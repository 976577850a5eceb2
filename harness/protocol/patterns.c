#include "base/pattern.h"
#include "protocol/protocol.h"

#include <string.h>

typedef enum { EVENT_FAILS, EVENT_SKIPS, EVENT_PASSES, EVENT_STARTS, EVENT_COUNT } Event;

typedef struct {
    TestOutcomes *outcomes;
    Pattern *expressions[EVENT_COUNT]; // NULL where none is given
    // The test that was named last. Its name is NULL before the first.
    Arena scratch;
    Part test;
    Text printed; // since it started
} Reader;

// A driver that marks no passes has passed a test once it goes on.
static void close_test(Reader *reader, bool has_gone_on)
{
    Part test = reader->test;
    if (test.fate == FATE_UNREACHED && has_gone_on && reader->expressions[EVENT_PASSES])
        test =
            (Part){test.name, FATE_FAILED, .reason = "it started, and the driver gave no verdict"};
    else if (test.fate == FATE_UNREACHED && has_gone_on)
        test.fate = FATE_PASSED;
    Part *kept = test.name ? outcomes_add(reader->outcomes, test) : NULL;
    if (kept && test.fate == FATE_UNREACHED)
        reader->outcomes->in_flight = kept->name;
    if (test.fate == FATE_FAILED)
        outcomes_attach(reader->outcomes, kept, &reader->printed);
    arena_free(&reader->scratch);
    reader->printed = (Text){.arena = &reader->scratch};
}

static void take_event(Reader *reader, Event event, const char *name, const char *line)
{
    static const Fate fates[] = {FATE_FAILED, FATE_SKIPPED, FATE_PASSED, FATE_UNREACHED};
    Part *test = &reader->test;
    if (name && (event == EVENT_STARTS || !equal(name, test->name))) {
        close_test(reader, true);
        *test = (Part){copy(&reader->scratch, name), .fate = FATE_UNREACHED};
    }
    if (!test->name && event == EVENT_FAILS)
        outcomes_complain(reader->outcomes, WATCH_BREACH, "%.*s", TEST_TEXT_LIMIT, line);
    if (!test->name || test->fate == FATE_FAILED || test->fate == fates[event])
        return;
    test->fate = fates[event];
    // Where the pattern is only a sign of failure, the line before it is the message.
    if (event == EVENT_FAILS && !name && reader->printed.size)
        line = first_line(&reader->scratch, text_string(&reader->printed));
    test->reason = event <= EVENT_SKIPS
                       ? copy_bytes(&reader->scratch, line, strnlen(line, TEST_TEXT_LIMIT))
                       : NULL;
}

static bool take_line(void *context, const char *line)
{
    Reader *reader = context;
    for (Event event = 0; event < EVENT_COUNT; event++) {
        if (!reader->expressions[event])
            continue;
        Groups groups;
        Match match = pattern_match(reader->expressions[event], line, &groups);
        if (match == MATCH_UNFINISHED) {
            outcomes_complain(
                reader->outcomes, WATCH_COULD_NOT_TELL,
                "one of the suite's patterns takes too many steps on a line; make it simpler");
            close_test(reader, false);
            reader->test = (Part){0};
            return false;
        }
        if (match == MATCH_NONE)
            continue;
        char name[TEST_TEXT_LIMIT];
        if (groups.start[1])
            snprintf(name, sizeof name, "%.*s", (int)groups.size[1], groups.start[1]);
        take_event(reader, event, groups.start[1] ? trim(name) : NULL, line);
        return true;
    }
    if (reader->test.name) {
        add_within_limit(&reader->printed, line, strlen(line));
        add_within_limit(&reader->printed, "\n", 1);
    }
    return true;
}

void patterns_read(FILE *stream, LinePatterns patterns, TestOutcomes *outcomes)
{
    const char *texts[EVENT_COUNT] = {patterns.fails, patterns.skips, patterns.passes,
                                      patterns.starts};
    Reader reader = {.outcomes = outcomes};
    for (Event event = 0; event < EVENT_COUNT; event++)
        if (*texts[event])
            reader.expressions[event] =
                pattern_compile(outcomes->arena, texts[event], PATTERN_EXACT_CASE, &(Error){0});
    read_lines(stream, take_line, &reader, outcomes);
    close_test(&reader, outcomes->ending <= MANNER_WRONG);
    if (!outcomes->count && !outcomes->watch.sight)
        outcomes_complain(outcomes, WATCH_BREACH,
                          "no line that it printed names a test; check the suite's patterns");
    outcomes->has_no_end_mark = true;
    outcomes_name_apart(outcomes);
}
