#include "run/inner_tests.h"

#include "base/file.h"
#include "protocol/protocol.h"
#include "run/default_steps.h"
#include "run/verdict.h"

#include <string.h>

enum { FILE_LIMIT = 256 << 20, REASON_LIMIT = 400, AUTOMAKE_SKIP = 77, AUTOMAKE_HARD_ERROR = 99 };

static const char tests_failed[] = "a test in it failed";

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
                                  Protocol protocol, const ScriptRun *run, const Verdict *verdict)
{
    bool ended_well = verdict->status == STATUS_PASS;
    if (protocol == PROTOCOL_MAYBE_TAP)
        return tap_read(arena, run->whole_output, ended_well, false);
    if (protocol == PROTOCOL_JUNIT)
        return junit_read(arena, temp_text(arena, workspace, RESULTS_ENDING));
    const char *output = temp_text(arena, workspace, OUTPUT_ENDING);
    if (protocol == PROTOCOL_TAP)
        return tap_read(arena, output, ended_well, true);
    if (protocol == PROTOCOL_PATTERNS)
        return patterns_read(arena, output, patterns_of(cell),
                             verdict->failure.manner <= MANNER_WRONG);
    size_t size;
    const char *assembly = temp_file(arena, workspace, "", &size);
    return mono_regression_read(arena, output, assembly, size);
}

static void judge_automake(const ScriptRun *run, Verdict *verdict)
{
    if (verdict->failure.manner != MANNER_WRONG)
        return;
    if (run->outcome.code == AUTOMAKE_SKIP)
        *verdict = (Verdict){STATUS_UNSUPPORTED, "it skipped itself, with exit status 77",
                             .excuse = EXCUSE_NOT_APPLICABLE, .output = verdict->output,
                             .seconds = verdict->seconds};
    if (run->outcome.code == AUTOMAKE_HARD_ERROR) {
        verdict->reason = "it reported a hard error, with exit status 99";
        verdict->is_never_expected = true;
    }
}

static const char *brief(Arena *arena, const char *text)
{
    return text ? printable(arena, text, strnlen(text, REASON_LIMIT)) : NULL;
}

static InnerVerdict inner_of(Arena *arena, const InnerTest *test)
{
    InnerVerdict inner = {test->name, test->status, .reason = brief(arena, test->reason)};
    if (test->output)
        inner.output = printable(arena, test->output, strlen(test->output));
    if (test->status == STATUS_XFAIL)
        inner.excuse = EXCUSE_RUNTIME_BUG;
    if (test->status == STATUS_UNSUPPORTED)
        inner.excuse = EXCUSE_NOT_APPLICABLE;
    return inner;
}

static void take_outcomes(Arena *arena, const TestOutcomes *outcomes, Verdict *verdict)
{
    bool has_failures = false;
    verdict->inner = arena_alloc(arena, (outcomes->count + 1) * sizeof *verdict->inner);
    verdict->inner_count = outcomes->count;
    verdict->in_flight = outcomes->in_flight;
    for (size_t i = 0; i < outcomes->count; i++) {
        verdict->inner[i] = inner_of(arena, &outcomes->tests[i]);
        has_failures = has_failures || outcomes->tests[i].status == STATUS_FAIL;
    }
    // After a crash or a hang, what is missing from the output is no news.
    if (verdict->failure.manner > MANNER_WRONG)
        return;
    if (outcomes->problem && verdict->status == STATUS_FAIL)
        verdict->reason = format(arena, "%s: %s", verdict->reason, brief(arena, outcomes->problem));
    else if (outcomes->problem)
        verdict->reason = brief(arena, outcomes->problem);
    else if (has_failures)
        verdict->reason = tests_failed;
    if (outcomes->problem || has_failures) {
        verdict->status = STATUS_FAIL;
        verdict->failure.manner = MANNER_WRONG;
        verdict->beyond_evidence = true;
    } else if (outcomes->skipped && verdict->status == STATUS_PASS) {
        verdict->status = STATUS_UNSUPPORTED;
        verdict->excuse = EXCUSE_NOT_APPLICABLE;
        verdict->reason = brief(arena, outcomes->skipped);
    }
}

void inner_tests_read(Arena *arena, const Cell *cell, const Workspace *workspace,
                      const Script *script, const ScriptRun *run, Verdict *verdict)
{
    Protocol protocol = script->protocol;
    bool ran = run->last == &script->steps[script->count - 1] && !run->notes.build_failed;
    if (protocol == PROTOCOL_NONE || !ran ||
        (verdict->status != STATUS_PASS && !status_is_red(verdict->status)))
        return;
    if (protocol == PROTOCOL_AUTOMAKE) {
        judge_automake(run, verdict);
        return;
    }
    if (protocol == PROTOCOL_MAYBE_TAP && !tap_is_spoken(run->whole_output))
        return;
    TestOutcomes outcomes = read_outcomes(arena, cell, workspace, protocol, run, verdict);
    outcomes_name_apart(arena, &outcomes);
    take_outcomes(arena, &outcomes, verdict);
}

Verdict inner_test_verdict(const InnerVerdict *inner)
{
    if (inner->whole)
        return *inner->whole;
    Verdict verdict = {inner->status, inner->reason, .excuse = inner->excuse,
                       .output = inner->output, .known = inner->known};
    if (inner->status == STATUS_FAIL || inner->status == STATUS_XFAIL)
        verdict.failure.manner = MANNER_WRONG;
    return verdict;
}

static const char *name_of(Arena *arena, const Cell *cell, const InnerVerdict *inner)
{
    return format(arena, "%s#%s", case_file_name(arena, cell->subject), inner->name);
}

static void apply_known(Arena *arena, const Cell *cell, InnerVerdict *inner)
{
    if (!cell->lane->known.count)
        return;
    Verdict verdict = inner_test_verdict(inner);
    Status before = verdict.status;
    const char *reason = verdict.reason;
    Case named = {.name = name_of(arena, cell, inner)};
    verdict_apply_known(arena, &(Cell){.subject = &named, .lane = cell->lane}, &verdict);
    if (verdict.status == before && verdict.reason == reason)
        return;
    inner->status = verdict.status;
    inner->whole = memcpy(arena_alloc(arena, sizeof verdict), &verdict, sizeof verdict);
}

// Returns the test to which the file's own failure is charged, or NULL.
static InnerVerdict *charge_test_in_flight(Arena *arena, const Cell *cell, const Verdict *verdict)
{
    InnerVerdict *charged = NULL;
    for (EACH(InnerVerdict, inner, verdict->inner, verdict->inner_count))
        if (!charged && equal(inner->name, verdict->in_flight) && status_is_red(verdict->status))
            charged = inner;
    if (charged) {
        Verdict *whole = memcpy(arena_alloc(arena, sizeof *whole), verdict, sizeof *whole);
        whole->inner_count = 0;
        charged->whole = whole;
        charged->status = whole->status;
    }
    const char *rung =
        charged ? name_of(arena, cell, charged) : case_file_name(arena, cell->subject);
    const char *reason = format(arena, "it was not reached, since %s failed", rung);
    Verdict *unreached = arena_alloc(arena, sizeof *unreached);
    *unreached = (Verdict){STATUS_BLOCKED, reason, .rung = rung};
    for (EACH(InnerVerdict, inner, verdict->inner, verdict->inner_count))
        if (inner->status == STATUS_BLOCKED)
            inner->whole = unreached;
    return charged;
}

static void keep_only_test(Arena *arena, const Cell *cell, Verdict *verdict)
{
    Verdict file = *verdict;
    verdict->inner_count = 0;
    for (EACH(const InnerVerdict, inner, file.inner, file.inner_count))
        if (equal(inner->name, cell->subject->only_test)) {
            *verdict = inner_test_verdict(inner);
            verdict->seconds = file.seconds;
            if (!verdict->output)
                verdict->output = file.output;
            // Alone, it has no other cell to be blocked by.
            if (verdict->status == STATUS_BLOCKED)
                *verdict = (Verdict){STATUS_UNRESOLVED, verdict->reason, .output = file.output};
            return;
        }
    if (file.status == STATUS_PASS || file.reason == tests_failed)
        *verdict = (Verdict){
            STATUS_UNRESOLVED, .output = file.output,
            .reason = format(arena, "the file has no test '%s'; run it whole to see their names",
                             cell->subject->only_test)};
}

// What is left to say of the file once its tests have their own cells.
static void sum_up(Arena *arena, const Cell *cell, const InnerVerdict *charged, Verdict *verdict)
{
    const InnerVerdict *first = charged;
    size_t failed = 0;
    for (EACH(const InnerVerdict, inner, verdict->inner, verdict->inner_count))
        if (status_is_unexpected(inner->status)) {
            first = first ? first : inner;
            failed++;
        }
    bool has_own_failure =
        status_is_red(verdict->status) && verdict->reason != tests_failed && !charged;
    if (has_own_failure || (!first && verdict->reason != tests_failed))
        return;
    Verdict file = {.output = verdict->output,
                    .seconds = verdict->seconds,
                    .inner = verdict->inner,
                    .inner_count = verdict->inner_count};
    if (first) {
        file.status = STATUS_BLOCKED;
        file.rung = name_of(arena, cell, first);
        file.reason = charged ? format(arena, "it stopped at %s", file.rung)
                              : format(arena, "%zu of its %zu tests failed, first %s", failed,
                                       verdict->inner_count, file.rung);
    }
    *verdict = file;
}

void inner_tests_settle(Arena *arena, const Cell *cell, Verdict *verdict)
{
    // Where the whole file is expected to fail, that is all there is to say.
    if (verdict->status == STATUS_XFAIL)
        verdict->inner_count = 0;
    if (!verdict->inner_count && !cell->subject->only_test)
        return;
    const InnerVerdict *charged = charge_test_in_flight(arena, cell, verdict);
    for (EACH(InnerVerdict, inner, verdict->inner, verdict->inner_count))
        apply_known(arena, cell, inner);
    if (cell->subject->only_test)
        keep_only_test(arena, cell, verdict);
    else
        sum_up(arena, cell, charged, verdict);
}
