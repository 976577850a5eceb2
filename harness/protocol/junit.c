#include "protocol/protocol.h"

// From 2.9 on, expat deprecates its line numbers in favour of wider ones, which no earlier one has.
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
#include <expat.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { DEPTH_LIMIT = 64 };

typedef struct {
    size_t tests, failures, skips; // an error counts as a failure
} Counts;

typedef struct {
    Counts claimed, before; // by its attributes; and what had been listed when it opened
    size_t disabled;
} OpenSuite;

typedef struct {
    TestOutcomes *outcomes;
    Counts listed;
    OpenSuite suites[DEPTH_LIMIT];
    size_t depth;
    bool has_suite;
    // The test case that is open. Its name is NULL if none is.
    Arena scratch;
    Part test;
    Text detail;
    bool is_in_verdict;
} Reader;

static bool is_among(const char *word, const char *const *words)
{
    for (; *words; words++)
        if (!strcasecmp(word, *words))
            return true;
    return false;
}

// "" if the element has none.
static const char *attribute(const char **attributes, const char *name)
{
    for (; *attributes; attributes += 2)
        if (equal(attributes[0], name))
            return attributes[1];
    return "";
}

static size_t count_in(const char **attributes, const char *name)
{
    long count = strtol(attribute(attributes, name), NULL, 10);
    return count > 0 ? (size_t)count : 0;
}

// GoogleTest and CTest say in `status` and `result` that a test did not run.
static Fate fate_of(const char *word)
{
    if (is_among(word,
                 WORDS("", "run", "completed", "pass", "passed", "success", "successful", "ok")))
        return FATE_PASSED;
    if (is_among(word, WORDS("notrun", "disabled", "suppressed", "skip", "skipped", "ignored",
                             "pending")))
        return FATE_SKIPPED;
    if (is_among(word, WORDS("fail", "failed", "failure", "error", "timeout")))
        return FATE_FAILED;
    return FATE_UNTOLD;
}

static const Part *close_test(Reader *reader)
{
    Part *test = &reader->test, *kept = NULL;
    if (test->name) {
        if (equal(test->reason, ""))
            test->reason = skip_space(text_string(&reader->detail));
        if (test->reason)
            test->reason = *test->reason ? first_line(&reader->scratch, test->reason)
                                         : "the driver gave no reason";
        reader->listed.tests++;
        reader->listed.skips += test->fate == FATE_SKIPPED;
        kept = outcomes_add(reader->outcomes, *test);
    }
    if (test->fate == FATE_FAILED)
        outcomes_attach(reader->outcomes, kept, &reader->detail);
    arena_free(&reader->scratch);
    *test = (Part){0};
    reader->detail = (Text){.arena = &reader->scratch};
    reader->is_in_verdict = false;
    return kept;
}

static void open_test(Reader *reader, const char **attributes)
{
    Part *test = &reader->test;
    close_test(reader);
    const char *class = attribute(attributes, "classname"), *name = attribute(attributes, "name");
    test->name =
        format(&reader->scratch, "%s%s%s", class, *class ? "." : "", *name ? name : "unnamed");
    test->fate = FATE_PASSED;
    for (const char *const *key = WORDS("status", "result"); *key; key++) {
        Fate fate = fate_of(attribute(attributes, *key));
        if (fate == FATE_PASSED || test->fate == FATE_FAILED)
            continue;
        test->fate = fate;
        test->reason =
            format(&reader->scratch, "its %s is '%s'%s", *key, attribute(attributes, *key),
                   fate == FATE_UNTOLD ? ", which bringup does not know" : "");
    }
}

static void take_verdict(Reader *reader, Fate fate, const char **attributes)
{
    Part *test = &reader->test;
    if (!test->name && fate == FATE_FAILED)
        outcomes_complain(reader->outcomes, WATCH_BREACH,
                          "the driver's XML has a failure outside any test");
    reader->listed.failures += fate == FATE_FAILED;
    if (!test->name || (test->fate == FATE_FAILED && (test->manner || fate != FATE_FAILED)))
        return;
    test->fate = fate;
    test->manner = fate == FATE_FAILED ? MANNER_WRONG : MANNER_NONE;
    test->reason = copy(&reader->scratch, attribute(attributes, "message"));
    reader->detail.size = 0;
    reader->is_in_verdict = true;
}

// A suite may list more than it claims: a class that could not be set up is listed as a test.
static void check_counts(Reader *reader, const OpenSuite *suite)
{
    Counts claimed = suite->claimed, before = suite->before, now = reader->listed;
    size_t tests = now.tests - before.tests, skips = now.skips - before.skips;
    size_t failures = now.failures - before.failures;
    // Some drivers count the tests that did not run, and do not list them.
    size_t unlisted = claimed.tests > tests ? claimed.tests - tests : 0;
    if (claimed.failures > failures)
        outcomes_complain(reader->outcomes, WATCH_BREACH,
                          "the driver's XML counts %zu failures and errors, and lists %zu",
                          claimed.failures, failures);
    if (unlisted && unlisted + skips > claimed.skips + suite->disabled)
        outcomes_complain(reader->outcomes, WATCH_BREACH,
                          "the driver's XML counts %zu tests, and lists %zu", claimed.tests, tests);
    if (claimed.skips > skips + unlisted && tests > skips + failures)
        outcomes_complain(reader->outcomes, WATCH_BREACH,
                          "the driver's XML counts %zu skipped tests, and marks %zu", claimed.skips,
                          skips);
}

static const char *without_prefix(const char *name)
{
    return strchr(name, ':') ? strchr(name, ':') + 1 : name;
}

// Surefire's flakyFailure and flakyError are the earlier tries of a test that then passed.
static void open_element(void *context, const char *name, const char **attributes)
{
    Reader *reader = context;
    name = without_prefix(name);
    if (equal(name, "testcase")) {
        open_test(reader, attributes);
    } else if (is_among(name, WORDS("failure", "error", "rerunFailure", "rerunError"))) {
        take_verdict(reader, FATE_FAILED, attributes);
    } else if (equal(name, "skipped")) {
        take_verdict(reader, FATE_SKIPPED, attributes);
    } else if (is_among(name, WORDS("testsuite", "testsuites")) && reader->depth++ < DEPTH_LIMIT) {
        Counts claimed = {count_in(attributes, "tests"),
                          count_in(attributes, "failures") + count_in(attributes, "errors"),
                          count_in(attributes, "skipped")};
        reader->suites[reader->depth - 1] =
            (OpenSuite){claimed, reader->listed, count_in(attributes, "disabled")};
        reader->has_suite = true;
    }
}

static void close_element(void *context, const char *name)
{
    Reader *reader = context;
    name = without_prefix(name);
    reader->is_in_verdict = false;
    if (equal(name, "testcase")) {
        reader->listed.failures += reader->test.fate == FATE_FAILED && !reader->test.manner;
        close_test(reader);
    } else if (is_among(name, WORDS("testsuite", "testsuites")) && --reader->depth < DEPTH_LIMIT) {
        check_counts(reader, &reader->suites[reader->depth]);
    }
}

static void take_text(void *context, const char *text, int size)
{
    Reader *reader = context;
    if (reader->is_in_verdict)
        add_within_limit(&reader->detail, text, (size_t)size);
}

static void parse(FILE *stream, Reader *reader)
{
    XML_Parser parser = XML_ParserCreate(NULL);
    XML_SetUserData(parser, reader);
    XML_SetElementHandler(parser, open_element, close_element);
    XML_SetCharacterDataHandler(parser, take_text);
    char chunk[1 << 16];
    size_t size;
    bool is_good;
    do {
        size = fread(chunk, 1, sizeof chunk, stream);
        is_good = XML_Parse(parser, chunk, (int)size, !size) == XML_STATUS_OK;
    } while (is_good && size);
    if (!is_good && size)
        outcomes_complain(reader->outcomes, WATCH_BREACH,
                          "the driver's XML is malformed at line %lu, column %lu: %s",
                          XML_GetCurrentLineNumber(parser), XML_GetCurrentColumnNumber(parser) + 1,
                          XML_ErrorString(XML_GetErrorCode(parser)));
    else if (!is_good && ftell(stream) > 0)
        outcomes_complain(reader->outcomes, WATCH_BREACH, "the driver's XML is cut short");
    XML_ParserFree(parser);
}

void junit_read(FILE *stream, TestOutcomes *outcomes)
{
    Reader reader = {.outcomes = outcomes};
    parse(stream, &reader);
    if (reader.test.fate == FATE_PASSED)
        reader.test.fate = FATE_UNREACHED;
    const Part *open = close_test(&reader);
    if (open && open->fate == FATE_UNREACHED)
        outcomes->in_flight = open->name;
    if (!outcomes->count && reader.has_suite)
        outcomes->skipped = "the driver's XML says that it ran no test";
    else if (!outcomes->count)
        outcomes_complain(outcomes, WATCH_BREACH, "the driver wrote no test to %%{results}");
    outcomes_name_apart(outcomes);
}
