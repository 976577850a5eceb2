// `mono --regression` runs each method named test_N_..., which must return N, once for each of many
// sets of optimisations.
#include "protocol/protocol.h"

#include <stdlib.h>
#include <string.h>

static const char prefix[] = "test_";

typedef struct {
    TestOutcomes *outcomes;
    size_t listed, runs, results, failures; // the last are those named in this run
    char options[256];
    Part *last_named;
    bool has_finished;
} Reader;

// Classes may share a name for a method, and Mono does not say whose has failed.
static Part *find_test(const Reader *reader, const char *name, size_t size)
{
    for (EACH(Part, test, reader->outcomes->tests, reader->outcomes->count))
        if (strlen(test->name) == size && !strncmp(test->name, name, size))
            return test;
    return NULL;
}

static size_t number_after(const char *line, const char *label)
{
    return strstr(line, label) ? strtoul(strstr(line, label) + strlen(label), NULL, 10) : 0;
}

static void take_results(Reader *reader, const char *line)
{
    size_t total = number_after(line, "total tests: ");
    size_t failed = number_after(line, " failed: ") + number_after(line, " cfailed: ");
    reader->results++;
    if (total != reader->listed)
        outcomes_complain(reader->outcomes, WATCH_BREACH,
                          "Mono ran %zu tests, and the assembly has %zu", total, reader->listed);
    if (failed > reader->failures)
        outcomes_complain(reader->outcomes, WATCH_BREACH, "Mono counts %zu failures, and names %zu",
                          failed, reader->failures);
}

static bool take_line(void *context, const char *line)
{
    Reader *reader = context;
    const char *named = strstr(line, prefix), *verdict = strstr(line, "Test 'test_");
    if (starts_with(line, "Test run: ")) {
        snprintf(reader->options, sizeof reader->options, "%s",
                 strstr(line, "opts=") ? strstr(line, "opts=") : "");
        reader->last_named = NULL;
        reader->failures = 0;
        reader->runs++;
    } else if (verdict && strstr(verdict, "' failed ")) {
        const char *name = strstr(verdict, prefix);
        Part *test = find_test(reader, name, strcspn(name, "'"));
        reader->failures += test != NULL;
        if (test && test->fate != FATE_FAILED) {
            const char *reason =
                format(reader->outcomes->arena, "%.300s With %s", verdict, reader->options);
            test->fate = FATE_FAILED;
            test->reason = printable(reader->outcomes->arena, reason, strlen(reason));
        }
    } else if (strstr(line, "Results: total tests: ")) {
        take_results(reader, line);
    } else if (starts_with(line, "Overall results: ")) {
        reader->has_finished = true;
    } else if (named && strstr(line, "at ")) {
        // The stack in a crash report or of an unhandled exception names the test, outermost last.
        Part *test = find_test(reader, named, strcspn(named, " (<>[`"));
        if (test)
            reader->last_named = test;
    }
    return true;
}

void mono_regression_read(FILE *stream, const Strings *methods, TestOutcomes *outcomes)
{
    Reader reader = {.outcomes = outcomes};
    for (EACH(const char *, name, methods->items, methods->count)) {
        if (!starts_with(*name, prefix))
            continue;
        reader.listed++;
        if (!find_test(&reader, *name, strlen(*name)))
            outcomes_add(outcomes, (Part){*name, .fate = FATE_UNREACHED});
    }
    if (!reader.listed)
        outcomes_complain(outcomes, WATCH_BREACH, "the assembly has no test");
    read_lines(stream, take_line, &reader, outcomes);
    if (!reader.has_finished)
        outcomes_complain(outcomes, WATCH_BREACH, "Mono stopped before its overall results");
    if (!reader.results || reader.results != reader.runs)
        outcomes_complain(outcomes, WATCH_BREACH, "Mono gave no results for a run of the tests");
    if (!reader.has_finished && reader.last_named) {
        *reader.last_named = (Part){reader.last_named->name, .fate = FATE_UNREACHED};
        outcomes->in_flight = reader.last_named->name;
    }
    // Mono does not say which it left out, so either all the rest passed or none is known to have.
    for (EACH(Part, test, outcomes->tests, outcomes->count))
        if (test->fate == FATE_UNREACHED && !outcomes->watch.sight)
            test->fate = FATE_PASSED;
}
