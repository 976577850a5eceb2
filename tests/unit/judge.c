// judge() as a table, and one rule that holds for every observation.
#include "judge/judge.h"

#include <setjmp.h>
#include <stdint.h>
#include <string.h>

#undef fail
#include <cmocka.h>

#define WRONG(code)                                                                                \
    FATE_FAILED, "it failed", .failure = {MANNER_WRONG, .stage = "run"}, .exit_status = (code)
#define CRASH FATE_FAILED, "SIGSEGV", .failure = {MANNER_CRASH, "SIGSEGV", .stage = "run"}
#define HANG FATE_FAILED, "still running", .failure = {MANNER_HANG, .stage = "run"}
#define PARTS(list) .parts = (list), .part_count = COUNT(list)
#define SAW(watcher, sight) .watches[watcher] = {sight, "it saw something"}

static const Part good[] = {{"1", .fate = FATE_PASSED}, {"2", .fate = FATE_PASSED}};
static const Part one_bad[] = {{"1", .fate = FATE_PASSED}, {"2", FATE_FAILED, .answer = "abc"}};
static const Part to_do[] = {{"1", .fate = FATE_PASSED}, {"2", FATE_FAILED, .expected = "later"}};
static const Part skipped[] = {{"1", .fate = FATE_SKIPPED}};
static const Part cut[] = {{"1", .fate = FATE_UNREACHED}, {"2", .fate = FATE_UNREACHED}};

typedef enum { NOTHING, XFAIL, XFAIL_WITH_BUS, TRAIT } Written;

typedef struct {
    Observation seen;
    const char *statuses; // the holder's, and then each part's
    Written written;
    KnownFailure listed;
} Row;

static const Row rows[] = {
    {{0}, .statuses = "UNRESOLVED"},
    {{.fate = FATE_PASSED}, .statuses = "PASS"},
    {{.fate = FATE_PASSED}, "XPASS", .written = XFAIL},
    {{.fate = FATE_PASSED}, "PASS", .written = TRAIT},
    {{.fate = FATE_PASSED}, "XPASS", .listed = {.name = "a"}},
    {{.fate = FATE_BUILT}, "BUILT", .written = XFAIL},
    {{.fate = FATE_SKIPPED}, "UNSUPPORTED", .written = XFAIL},
    {{WRONG(1)}, .statuses = "FAIL"},
    {{WRONG(1)}, "XFAIL", .written = TRAIT},
    {{WRONG(99), .is_hard_error = true}, "FAIL", .written = XFAIL},
    {{WRONG(1), .expected = "a bug"}, .statuses = "XFAIL"},
    {{CRASH}, "XFAIL", .written = XFAIL},
    {{CRASH}, "FAIL", .written = XFAIL_WITH_BUS},
    {{CRASH}, "FAIL", .written = TRAIT},
    {{HANG}, "TIMEOUT", .written = XFAIL},
    {{HANG}, "XFAIL", .listed = {"a", .manner = "hang"}},
    {{CRASH}, "XFAIL", .listed = {"a", .cause = "any-cause", .manner = "crash"}},
    {{CRASH}, "FAIL", .listed = {"a", .manner = "crash", .signal = "SIGBUS"}},
    {{CRASH}, "FAIL", .listed = {"a", .cause = "none"}},
    {{CRASH}, "FAIL", .listed = {"a", .step = "build"}},

    {{FATE_PASSED, SAW(WATCHER_AUDIT, WATCH_CLEAN)}, .statuses = "PASS"},
    {{FATE_PASSED, SAW(WATCHER_AUDIT, WATCH_BREACH)}, "FAIL", .written = XFAIL},
    {{FATE_PASSED, SAW(WATCHER_AUDIT, WATCH_BREACH)}, "XFAIL", .listed = {.name = "a"}},
    {{FATE_PASSED, SAW(WATCHER_AUDIT, WATCH_COULD_NOT_TELL)}, .statuses = "UNRESOLVED"},
    {{FATE_BUILT, SAW(WATCHER_AUDIT, WATCH_COULD_NOT_TELL)}, .statuses = "UNRESOLVED"},
    {{FATE_PASSED, SAW(WATCHER_PROTOCOL, WATCH_BREACH), PARTS(good)}, .statuses = "FAIL PASS PASS"},
    {{WRONG(1), SAW(WATCHER_LEAKS, WATCH_BREACH), PARTS(good)}, "UNRESOLVED", .written = XFAIL},

    {{FATE_PASSED, PARTS(good)}, .statuses = "PASS PASS PASS"},
    {{FATE_PASSED, PARTS(good)}, "BLOCKED PASS XPASS", .listed = {.name = "a#2"}},
    {{FATE_PASSED, PARTS(skipped)}, .statuses = "UNSUPPORTED UNSUPPORTED"},
    {{FATE_PASSED, PARTS(to_do)}, .statuses = "PASS PASS XFAIL"},
    {{WRONG(1), PARTS(to_do)}, .statuses = "FAIL PASS XFAIL"},
    {{WRONG(1), PARTS(one_bad)}, .statuses = "BLOCKED PASS FAIL"},
    {{WRONG(1), PARTS(one_bad)}, "XFAIL PASS XFAIL", .written = XFAIL},
    {{WRONG(1), PARTS(one_bad)}, "PASS PASS XFAIL", .listed = {"a#2", .answer = "abc"}},
    {{WRONG(1), PARTS(one_bad)}, "BLOCKED PASS FAIL", .listed = {"a#2", .answer = "abd"}},
    {{WRONG(255), PARTS(one_bad)}, "FAIL PASS XFAIL", .listed = {.name = "a#2"}},
    {{WRONG(1), PARTS(one_bad), .has_no_end_mark = true},
     "BLOCKED PASS FAIL",
     .listed = {"a#2", .tests = 3}},
    {{CRASH, PARTS(one_bad)}, .statuses = "FAIL PASS FAIL"},
    {{CRASH, PARTS(one_bad)}, "XFAIL PASS FAIL", .listed = {"a", .manner = "crash", .step = "run"}},
    {{WRONG(1), PARTS(one_bad)}, "BLOCKED PASS FAIL", .listed = {"a", .manner = "wrong"}},
    {{WRONG(1), PARTS(one_bad)}, "XFAIL PASS XFAIL", .listed = {"a", .cause = "none"}},
    {{HANG, PARTS(cut), .in_flight = cut}, .statuses = "BLOCKED TIMEOUT BLOCKED"},
    {{CRASH, PARTS(cut), .in_flight = cut},
     "BLOCKED FAIL BLOCKED",
     .listed = {"a", .manner = "crash", .step = "run"}},
    {{WRONG(9), PARTS(cut), .in_flight = cut},
     "BLOCKED FAIL BLOCKED",
     .listed = {"a#1", .manner = "wrong"}},
    {{FATE_PASSED, PARTS(cut)}, .statuses = "UNRESOLVED BLOCKED BLOCKED"},

    {{WRONG(1), PARTS(one_bad), .sums_parts = true}, .statuses = "FAIL PASS FAIL"},
    {{WRONG(1), PARTS(to_do), .sums_parts = true}, .statuses = "XFAIL PASS XFAIL"},
    {{WRONG(1), PARTS(one_bad), .sums_parts = true, .step = "sweep"},
     "XFAIL PASS XFAIL",
     .listed = {"a", .manner = "wrong", .step = "sweep"}},
    {{WRONG(1), PARTS(to_do), .sums_parts = true, SAW(WATCHER_AUDIT, WATCH_BREACH)},
     .statuses = "FAIL PASS XFAIL"},
    {{WRONG(1), PARTS(to_do), .sums_parts = true, SAW(WATCHER_COMPILED, WATCH_COULD_NOT_TELL)},
     .statuses = "UNRESOLVED PASS XFAIL"},
};

static Judgement judge_row(Arena *arena, const Row *row)
{
    Directive line = {row->written == TRAIT ? DIRECTIVE_TRAIT : DIRECTIVE_XFAIL, 1, "true",
                      .fails_with = row->written == XFAIL_WITH_BUS ? "SIGBUS" : NULL};
    Case subject = {.name = "a", .directives = &line, .directive_count = row->written != NOTHING};
    KnownFailure listed = row->listed;
    listed.reason = "not yet";
    Lane lane = {.label = "c", .route = route_find("native")};
    lane.known =
        (KnownFailures){.count = listed.name != NULL, .by_name = (const KnownFailure *[]){&listed}};
    Expectations expected = expectations_of_cell(arena, &(Cell){&subject, .lane = &lane});
    return judge(arena, &row->seen, &expected);
}

static void each_row_has_its_statuses(void **state)
{
    for (size_t i = 0; i < COUNT(rows); i++) {
        Judgement judgement = judge_row(*state, &rows[i]);
        Text got = {.arena = *state};
        text_format(&got, "row %zu: %s", i, status_name(judgement.verdict.status));
        for (EACH(const PartVerdict, part, judgement.parts, judgement.part_count))
            text_format(&got, " %s", status_name(part->verdict->status));
        assert_string_equal(got.bytes, format(*state, "row %zu: %s", i, rows[i].statuses));
    }
}

static void a_watcher_that_is_not_content_leaves_no_pass(void **state)
{
    for (size_t i = 0; i < COUNT(rows); i++)
        for (Watcher watcher = 0; watcher < WATCHER_COUNT; watcher++)
            for (Sight sight = WATCH_COULD_NOT_TELL; sight <= WATCH_BREACH; sight++) {
                Row row = rows[i];
                row.seen.watches[watcher] = (Watch){sight, "it saw something"};
                assert_false(status_ran_well(judge_row(*state, &row).verdict.status));
            }
}

int main(void)
{
    Arena arena = {0};
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(each_row_has_its_statuses, &arena),
        cmocka_unit_test_prestate(a_watcher_that_is_not_content_leaves_no_pass, &arena),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    arena_free(&arena);
    return failures;
}
