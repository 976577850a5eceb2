// `mono --regression` runs each method named test_N_..., which must return N, once for each of many
// sets of optimisations.
#include "protocol/protocol.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static const char prefix[] = "test_";

static const char *name_at(Arena *arena, const char *at)
{
    size_t length = 0;
    while (isalnum((unsigned char)at[length]) || at[length] == '_')
        length++;
    return copy_bytes(arena, at, length);
}

static Part *find_or_add(Arena *arena, TestOutcomes *outcomes, const char *name)
{
    for (EACH(Part, test, outcomes->tests, outcomes->count))
        if (equal(test->name, name))
            return test;
    Part *test = APPEND(arena, outcomes->tests, outcomes->count);
    *test = (Part){name, .fate = FATE_PASSED};
    return test;
}

// An assembly keeps its methods' names as strings that each end with a NUL.
static void list_tests(Arena *arena, const char *assembly, size_t size, TestOutcomes *outcomes)
{
    for (const char *at = assembly; at < assembly + size; at += strlen(at) + 1)
        if (starts_with(at, prefix) && isdigit((unsigned char)at[strlen(prefix)]) &&
            equal(at, name_at(arena, at)))
            find_or_add(arena, outcomes, copy(arena, at));
}

// The stack in a crash report or of an unhandled exception names the test, outermost last.
static void block_the_rest(Arena *arena, const char *last_named, TestOutcomes *outcomes)
{
    outcomes->problem = "Mono stopped before its overall results";
    for (EACH(Part, test, outcomes->tests, outcomes->count)) {
        if (test->fate == FATE_PASSED || equal(test->name, last_named))
            test->fate = FATE_UNREACHED;
        if (equal(test->name, last_named))
            outcomes->in_flight = copy(arena, last_named);
    }
}

TestOutcomes mono_regression_read(Arena *arena, const char *output, const char *assembly,
                                  size_t size)
{
    TestOutcomes outcomes = {0};
    const char *options = "", *last_named = NULL;
    bool has_finished = false;
    list_tests(arena, assembly, size, &outcomes);
    size_t listed = outcomes.count;
    char *cursor = copy(arena, output);
    for (const char *line; (line = next_line(&cursor));) {
        const char *named = strstr(line, prefix);
        if (starts_with(line, "Test run: ")) {
            options = strstr(line, "opts=") ? strstr(line, "opts=") : "";
            last_named = NULL;
        } else if (named && strstr(line, "Test '") && strstr(line, "' failed ")) {
            Part *test = find_or_add(arena, &outcomes, name_at(arena, named));
            if (test->fate != FATE_FAILED)
                *test = (Part){test->name, FATE_FAILED,
                               .reason = format(arena, "%s With %s", line, options)};
        } else if (starts_with(line, "Results: total tests: ")) {
            if (strtoul(line + strlen("Results: total tests: "), NULL, 10) < listed)
                outcomes.problem = "Mono ran fewer tests than the assembly has";
        } else if (starts_with(line, "Overall results: ")) {
            has_finished = true;
        } else if (named && strstr(line, "at ")) {
            last_named = name_at(arena, named);
        }
    }
    // Mono does not say which it left out, so none is known to have passed.
    const char *problem = outcomes.problem;
    if (!has_finished || problem)
        block_the_rest(arena, last_named, &outcomes);
    if (has_finished)
        outcomes.problem = outcomes.count ? problem : "the assembly has no test";
    return outcomes;
}
