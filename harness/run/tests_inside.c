#include "run/tests_inside.h"

#include "base/file.h"
#include "protocol/protocol.h"
#include "run/default_steps.h"

#include <string.h>

enum { FILE_LIMIT = 256 << 20, REASON_LIMIT = 400, AUTOMAKE_SKIP = 77, AUTOMAKE_HARD_ERROR = 99 };

static const char *temp_file(Arena *arena, const Workspace *workspace, const char *ending,
                             size_t *size)
{
    const char *bytes = file_read(arena, format(arena, "%s%s", workspace->temp, ending), FILE_LIMIT,
                                  size, &(Error){0});
    if (!bytes)
        *size = 0;
    return bytes ? bytes : "";
}

static const char *temp_text(Arena *arena, const Workspace *workspace, const char *ending)
{
    size_t size;
    const char *bytes = temp_file(arena, workspace, ending, &size);
    return memchr(bytes, '\0', size) ? printable(arena, bytes, size) : bytes;
}

static LinePatterns patterns_of(const Cell *cell)
{
    const TestSuite *tests = cell->subject->tests;
    const Strings *features = &cell->lane->features;
    return (LinePatterns){test_suite_get(tests, SUITE_TEST_STARTS, features),
                          test_suite_get(tests, SUITE_TEST_PASSES, features),
                          test_suite_get(tests, SUITE_TEST_FAILS, features),
                          test_suite_get(tests, SUITE_TEST_SKIPS, features)};
}

static TestOutcomes read_outcomes(Arena *arena, const Cell *cell, const Workspace *workspace,
                                  Protocol protocol, const ScriptRun *run, const Observation *seen)
{
    bool ended_well = seen->fate == FATE_PASSED;
    if (protocol == PROTOCOL_MAYBE_TAP)
        return tap_read(arena, run->whole_output, ended_well, false);
    if (protocol == PROTOCOL_JUNIT)
        return junit_read(arena, temp_text(arena, workspace, RESULTS_ENDING));
    const char *output = temp_text(arena, workspace, OUTPUT_ENDING);
    if (protocol == PROTOCOL_TAP)
        return tap_read(arena, output, ended_well, true);
    if (protocol == PROTOCOL_PATTERNS)
        return patterns_read(arena, output, patterns_of(cell),
                             seen->failure.manner <= MANNER_WRONG);
    size_t size;
    const char *assembly = temp_file(arena, workspace, "", &size);
    return mono_regression_read(arena, output, assembly, size);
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

static const char *brief(Arena *arena, const char *text)
{
    return text ? printable(arena, text, strnlen(text, REASON_LIMIT)) : NULL;
}

static void take_outcomes(Arena *arena, const TestOutcomes *outcomes, Observation *seen)
{
    for (EACH(Part, test, outcomes->tests, outcomes->count)) {
        test->reason = brief(arena, test->reason);
        if (test->expected)
            test->expected = test->reason;
        if (test->output)
            test->output = printable(arena, test->output, strlen(test->output));
        if (!seen->in_flight && equal(test->name, outcomes->in_flight))
            seen->in_flight = test;
    }
    seen->parts = outcomes->tests;
    seen->part_count = outcomes->count;
    seen->has_no_end_mark = outcomes->has_no_end_mark;
    seen->watches[WATCHER_PROTOCOL] = (Watch){.sight = WATCH_CLEAN};
    if (outcomes->problem) {
        seen->watches[WATCHER_PROTOCOL] = (Watch){WATCH_BREACH, brief(arena, outcomes->problem)};
    } else if (outcomes->skipped && !outcomes->count && seen->fate == FATE_PASSED) {
        seen->fate = FATE_SKIPPED;
        seen->reason = brief(arena, outcomes->skipped);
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
    if (protocol == PROTOCOL_MAYBE_TAP && !tap_is_spoken(run->whole_output))
        return;
    TestOutcomes outcomes = read_outcomes(arena, cell, workspace, protocol, run, seen);
    outcomes_name_apart(arena, &outcomes);
    take_outcomes(arena, &outcomes, seen);
}
