#include "protocol/outcomes.h"

#include <stdlib.h>
#include <string.h>

// A program that had to be killed may have been endless, and gets a share of the room.
enum { MOST_TESTS = 200000, MOST_FAILURES = 50000, KILLED_SHARE = 10 };
enum { REASON_LIMIT = 400, ALL_TEXT_LIMIT = 8 << 20, FIRST_ROOM = 1024, LINE_LIMIT = 64 << 20 };

static char *kept_text(TestOutcomes *outcomes, const char *text, size_t limit)
{
    if (!text)
        return NULL;
    Arena scratch = {0};
    char *kept = copy(outcomes->arena, printable(&scratch, text, strnlen(text, limit)));
    outcomes->text_size += strlen(kept);
    arena_free(&scratch);
    return kept;
}

static bool was_killed(const TestOutcomes *outcomes)
{
    return outcomes->ending == MANNER_HANG || outcomes->ending == MANNER_LIMIT;
}

Part *outcomes_add(TestOutcomes *outcomes, Part test)
{
    bool is_failure = test.fate == FATE_UNTOLD || (test.fate == FATE_FAILED && !test.expected);
    size_t room =
        (is_failure ? MOST_FAILURES : MOST_TESTS) / (was_killed(outcomes) ? KILLED_SHARE : 1);
    if ((is_failure ? outcomes->failures : outcomes->count) >= room) {
        outcomes->is_full = true;
        if (is_failure)
            outcomes_complain(outcomes, WATCH_BREACH,
                              "more tests failed than the %zu that are listed", room);
        return NULL;
    }
    outcomes->failures += is_failure;
    if (test.reason && outcomes->text_size > ALL_TEXT_LIMIT)
        test.reason = "its reason was not kept";
    char *name = kept_text(outcomes, test.name, TEST_TEXT_LIMIT);
    name[strcspn(name, "\n")] = '\0';
    test.name = *name ? name : copy(outcomes->arena, "unnamed");
    test.reason = kept_text(outcomes, test.reason, REASON_LIMIT);
    if (test.expected)
        test.expected = test.reason;
    *APPEND(outcomes->arena, outcomes->tests, outcomes->count) = test;
    return &outcomes->tests[outcomes->count - 1];
}

void outcomes_attach(TestOutcomes *outcomes, Part *test, const Text *printed)
{
    if (test && printed->size && outcomes->text_size <= ALL_TEXT_LIMIT)
        test->output = kept_text(outcomes, printed->bytes, printed->size);
}

void outcomes_complain(TestOutcomes *outcomes, Sight sight, const char *pattern, ...)
{
    if (outcomes->watch.sight == WATCH_BREACH || outcomes->watch.sight == sight)
        return;
    char account[REASON_LIMIT];
    va_list values;
    va_start(values, pattern);
    vsnprintf(account, sizeof account, pattern, values);
    va_end(values);
    outcomes->watch = (Watch){sight, kept_text(outcomes, account, REASON_LIMIT)};
}

void outcomes_name_apart(TestOutcomes *outcomes)
{
    json_t *last_numbers = json_object();
    for (EACH(const Part, test, outcomes->tests, outcomes->count))
        json_object_set_new(last_numbers, test->name, json_integer(0));
    for (EACH(Part, test, outcomes->tests, outcomes->count)) {
        json_t *last = json_object_get(last_numbers, test->name);
        json_int_t number = json_integer_value(last) + 1;
        const char *name = test->name;
        for (; number > 1; number++) {
            name = format(outcomes->arena, "%s (%lld)", test->name, (long long)number);
            if (!json_object_get(last_numbers, name))
                break;
        }
        json_integer_set(last, number);
        if (test->name == outcomes->in_flight)
            outcomes->in_flight = name;
        test->name = name;
    }
    json_decref(last_numbers);
}

void add_within_limit(Text *text, const char *bytes, size_t size)
{
    size_t room = TEST_TEXT_LIMIT - text->size;
    text_add_bytes(text, bytes, size < room ? size : room);
}

// An arena would keep each smaller buffer too.
static char *resized(char *line, size_t room)
{
    line = realloc(line, room + 1);
    if (!line)
        abort();
    return line;
}

void read_lines(FILE *stream, LineTaker *take, void *reader, TestOutcomes *outcomes)
{
    static const char bom[] = "\xef\xbb\xbf";
    size_t room = FIRST_ROOM;
    char *line = resized(NULL, room);
    for (int byte = 0, is_first = true; byte != EOF; is_first = false) {
        size_t size = 0;
        while ((byte = getc_unlocked(stream)) != EOF && byte != '\n') {
            if (size == room && room < LINE_LIMIT) {
                room *= 2;
                line = resized(line, room);
            }
            if (size < room)
                line[size++] = (char)(byte ? byte : '\x1a');
        }
        if (size == LINE_LIMIT)
            outcomes_complain(outcomes, WATCH_COULD_NOT_TELL,
                              "it printed a line of 64 MiB or more; make it print less");
        if (size && line[size - 1] == '\r')
            size--;
        line[size] = '\0';
        if (byte == EOF && !size)
            break;
        if (!take(reader, is_first && starts_with(line, bom) ? line + strlen(bom) : line))
            break;
        if (outcomes->is_full && was_killed(outcomes))
            break;
    }
    free(line);
}
