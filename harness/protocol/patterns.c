#include "base/pattern.h"
#include "protocol/protocol.h"

#include <string.h>

enum { OUTPUT_LIMIT = 4096 };
typedef enum { EVENT_FAILS, EVENT_SKIPS, EVENT_PASSES, EVENT_STARTS, EVENT_COUNT } Event;

typedef struct {
    Arena *arena;
    TestOutcomes outcomes;
    Pattern *expressions[EVENT_COUNT]; // NULL where none is given
    bool is_open; // the last test has started, and no other has been named since
    Text printed; // since it started
} Reader;

static Part *last_test(Reader *reader)
{
    return &reader->outcomes.tests[reader->outcomes.count - 1];
}

// A driver that marks no passes has passed a test once it goes on.
static void close_test(Reader *reader, bool has_gone_on)
{
    if (!reader->is_open)
        return;
    Part *test = last_test(reader);
    reader->is_open = false;
    if (test->fate == FATE_UNREACHED && !has_gone_on)
        reader->outcomes.in_flight = test->name;
    else if (test->fate == FATE_UNREACHED && reader->expressions[EVENT_PASSES])
        *test =
            (Part){test->name, FATE_FAILED, .reason = "it started, and the driver gave no verdict"};
    else if (test->fate == FATE_UNREACHED)
        test->fate = FATE_PASSED;
    if (test->fate == FATE_FAILED && reader->printed.size)
        test->output = copy(reader->arena, text_string(&reader->printed));
    reader->printed.size = 0;
}

static void take_event(Reader *reader, Event event, const char *name, const char *line)
{
    static const Fate fates[] = {FATE_FAILED, FATE_SKIPPED, FATE_PASSED, FATE_UNREACHED};
    if (name &&
        (event == EVENT_STARTS || !reader->is_open || !equal(name, last_test(reader)->name))) {
        close_test(reader, true);
        *APPEND(reader->arena, reader->outcomes.tests, reader->outcomes.count) =
            (Part){name, .fate = FATE_UNREACHED};
        reader->is_open = true;
    }
    if (!reader->is_open) {
        if (event == EVENT_FAILS)
            reader->outcomes.problem = line;
        return;
    }
    Part *test = last_test(reader);
    if (test->fate == FATE_FAILED)
        return;
    test->fate = fates[event];
    // Where the pattern is only a sign of failure, the line before it is the message.
    if (event == EVENT_FAILS && !name && reader->printed.size)
        line = first_line(reader->arena, text_string(&reader->printed));
    test->reason = event <= EVENT_SKIPS ? line : NULL;
}

static void take_line(Reader *reader, char *line)
{
    for (Event event = 0; event < EVENT_COUNT; event++) {
        if (!reader->expressions[event])
            continue;
        Groups groups;
        Match match = pattern_match(reader->expressions[event], line, &groups);
        if (match == MATCH_UNFINISHED)
            reader->outcomes.problem = "a pattern takes too many steps on a line; make it simpler";
        if (match != MATCH_FOUND)
            continue;
        const char *name = groups.start[1] ? trim(group_text(reader->arena, &groups, 1)) : NULL;
        take_event(reader, event, name, line);
        return;
    }
    if (reader->is_open && reader->printed.size < OUTPUT_LIMIT)
        text_format(&reader->printed, "%s\n", line);
}

TestOutcomes patterns_read(Arena *arena, const char *output, LinePatterns patterns,
                           bool has_finished)
{
    const char *texts[EVENT_COUNT] = {patterns.fails, patterns.skips, patterns.passes,
                                      patterns.starts};
    Reader reader = {arena, .printed.arena = arena};
    for (Event event = 0; event < EVENT_COUNT; event++)
        if (*texts[event])
            reader.expressions[event] =
                pattern_compile(arena, texts[event], PATTERN_EXACT_CASE, &(Error){0});
    char *cursor = copy(arena, output);
    for (char *line; (line = next_line(&cursor));)
        take_line(&reader, line);
    close_test(&reader, has_finished);
    if (!reader.outcomes.count && !reader.outcomes.problem)
        reader.outcomes.problem =
            "no line that it printed names a test; check the suite's patterns";
    reader.outcomes.has_no_end_mark = true;
    return reader.outcomes;
}
