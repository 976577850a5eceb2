#include "run/tests_inside.h"

#include "base/file.h"
#include "base/path.h"
#include "protocol/assembly.h"
#include "protocol/protocol.h"

#include <errno.h>
#include <string.h>

enum { AUTOMAKE_SKIP = 77, AUTOMAKE_HARD_ERROR = 99 };

static LinePatterns patterns_of(const Cell *cell)
{
    const TestSuite *tests = cell->subject->tests;
    const Strings *features = &cell->lane->features;
    return (LinePatterns){test_suite_get(tests, SUITE_TEST_STARTS, features),
                          test_suite_get(tests, SUITE_TEST_PASSES, features),
                          test_suite_get(tests, SUITE_TEST_FAILS, features),
                          test_suite_get(tests, SUITE_TEST_SKIPS, features)};
}

static Strings built_methods(Arena *arena, const Workspace *workspace)
{
    size_t size;
    const char *bytes = file_read(arena, workspace->temp, RESULTS_LIMIT, &size, &(Error){0});
    return assembly_methods(arena, bytes, bytes ? size : 0);
}

// False if the program turns out to speak no protocol.
static bool read_stream(FILE *stream, const Cell *cell, const Workspace *workspace,
                        Protocol protocol, TestOutcomes *outcomes)
{
    if (protocol == PROTOCOL_JUNIT) {
        junit_read(stream, outcomes);
    } else if (protocol == PROTOCOL_GO_TEST) {
        go_test_read(stream, outcomes);
    } else if (protocol == PROTOCOL_PATTERNS) {
        patterns_read(stream, patterns_of(cell), outcomes);
    } else if (protocol == PROTOCOL_MONO_REGRESSION) {
        Strings methods = built_methods(outcomes->arena, workspace);
        mono_regression_read(stream, &methods, outcomes);
    } else {
        return tap_read(stream, protocol == PROTOCOL_TAP, outcomes);
    }
    return true;
}

static bool read_outcomes(const Cell *cell, const Workspace *workspace, const Script *script,
                          const ScriptRun *run, TestOutcomes *outcomes)
{
    const char *path = script->results;
    if (!path && !run->whole_size)
        return false;
    FILE *stream = path ? fopen(is_file(path) ? path : "/dev/null", "rb")
                        : fmemopen((void *)run->whole_output, run->whole_size, "rb");
    if (!stream) {
        outcomes_complain(outcomes, WATCH_COULD_NOT_TELL, "its results cannot be read: %s",
                          strerror(errno));
        return true;
    }
    bool is_spoken = read_stream(stream, cell, workspace, script->protocol, outcomes);
    long limit = path ? RESULTS_LIMIT : KEPT_FOR_READING;
    // What is missing from a stream that bringup cut is no fault of the tests.
    if (script->protocol != PROTOCOL_JUNIT && ftell(stream) >= limit) {
        outcomes->watch = (Watch){0};
        outcomes->in_flight = NULL;
        outcomes_complain(outcomes, WATCH_COULD_NOT_TELL,
                          "only %ld MiB of its output can be read; %s", limit >> 20,
                          path ? "split the file" : "give it a suite.ini with protocol = tap");
    }
    fclose(stream);
    return is_spoken;
}

static void read_automake_status(Observation *seen)
{
    if (seen->exit_status == AUTOMAKE_SKIP) {
        seen->fate = FATE_SKIPPED;
        seen->reason = "it skipped itself, with exit status 77";
    } else if (seen->exit_status == AUTOMAKE_HARD_ERROR) {
        seen->reason = "it reported a hard error, with exit status 99";
        seen->is_hard_error = true;
    }
}

static void take_outcomes(Arena *arena, const TestOutcomes *outcomes, Observation *seen)
{
    for (EACH(const Part, test, outcomes->tests, outcomes->count))
        if (test->name == outcomes->in_flight)
            seen->in_flight = test;
    seen->parts = outcomes->tests;
    seen->part_count = outcomes->count;
    seen->has_no_end_mark = outcomes->has_no_end_mark;
    seen->watches[WATCHER_PROTOCOL] = (Watch){.sight = WATCH_CLEAN};
    if (outcomes->watch.sight) {
        seen->watches[WATCHER_PROTOCOL] = outcomes->watch;
    } else if (outcomes->skipped && !outcomes->count && seen->fate == FATE_PASSED) {
        seen->fate = FATE_SKIPPED;
        seen->reason = printable(arena, outcomes->skipped, strlen(outcomes->skipped));
    }
}

void tests_inside_read(Arena *arena, const Cell *cell, const Workspace *workspace,
                       const Script *script, const ScriptRun *run, Observation *seen)
{
    Protocol protocol = script->protocol;
    if (run->last != &script->steps[script->count - 1] || run->notes.build_failed)
        return;
    if (protocol == PROTOCOL_AUTOMAKE) {
        read_automake_status(seen);
        return;
    }
    TestOutcomes outcomes = {arena, .ending = seen->failure.manner};
    if (read_outcomes(cell, workspace, script, run, &outcomes))
        take_outcomes(arena, &outcomes, seen);
}
