// `go test -json` prints an event a line. Tests run side by side, and so do packages. A test has a
// verdict only by an event of its own, and a package must end with one too.
#include "base/json.h"
#include "protocol/protocol.h"

#include <string.h>

typedef struct {
    TestOutcomes *outcomes;
    json_t *running;  // for each test that has begun and not ended, what it has printed
    json_t *packages; // for each that has not ended, whether a test of it has failed
    size_t ended;     // of the packages
} Reader;

// Go's own lines, such as "=== RUN", say nothing of why a test failed or was skipped.
static void take_output(Reader *reader, Arena *arena, const char *name, const char *output)
{
    json_t *before = json_object_get(reader->running, name);
    if (!before || starts_with_any(skip_space(output), WORDS("=== ", "--- ")))
        return;
    Text text = {.arena = arena};
    text_add(&text, json_string_value(before));
    if (text.size < TEST_TEXT_LIMIT)
        add_within_limit(&text, output, strlen(output));
    json_string_set_nocheck(before, text_string(&text));
}

static void end_test(Reader *reader, Arena *arena, const char *name, Fate fate)
{
    Text printed = {.arena = arena};
    text_add(&printed, json_get_text(reader->running, name, ""));
    const char *reason = first_line(arena, skip_space(text_string(&printed)));
    if (!*reason)
        reason = fate == FATE_SKIPPED ? "it skipped itself" : "it failed, or a subtest of it did";
    Part *kept = outcomes_add(reader->outcomes,
                              (Part){name, fate, .reason = fate == FATE_PASSED ? NULL : reason});
    if (fate == FATE_FAILED)
        outcomes_attach(reader->outcomes, kept, &printed);
    json_object_del(reader->running, name);
}

// What is still running when its package fails was stopped by that failure.
static void end_package(Reader *reader, const char *package, Fate fate)
{
    bool has_failure = json_is_true(json_object_get(reader->packages, package));
    if (fate == FATE_FAILED && !has_failure && !json_object_size(reader->running))
        outcomes_complain(reader->outcomes, WATCH_BREACH,
                          "the package%s%s failed, and none of its tests did", *package ? " " : "",
                          package);
    json_object_del(reader->packages, package);
    reader->ended++;
}

static void take_event(Reader *reader, Arena *arena, const json_t *event)
{
    static const char *const verdicts[] = {
        [FATE_PASSED] = "pass", [FATE_FAILED] = "fail", [FATE_SKIPPED] = "skip"};
    const char *action = json_get_text(event, "Action", ""),
               *test = json_get_text(event, "Test", NULL);
    const char *package = json_get_text(event, "Package", "");
    size_t fate = name_index(equal(action, "bench") ? "pass" : action, verdicts, COUNT(verdicts));
    if (equal(action, "build-fail"))
        outcomes_complain(reader->outcomes, WATCH_BREACH, "%s did not build",
                          json_get_text(event, "ImportPath", "a package"));
    if (!test && fate < COUNT(verdicts))
        end_package(reader, package, (Fate)fate);
    if (!test && !equal(action, "start"))
        return;
    if (!json_object_get(reader->packages, package) || fate == FATE_FAILED)
        json_object_set_new(reader->packages, package, json_boolean(fate == FATE_FAILED));
    if (!test)
        return;
    const char *name = *package ? format(arena, "%s.%s", package, test) : test;
    if (equal(action, "run") && json_object_get(reader->running, name))
        outcomes_complain(reader->outcomes, WATCH_BREACH, "%s began again before it had ended",
                          name);
    if (equal(action, "run"))
        json_object_set_new(reader->running, name, json_string(""));
    else if (equal(action, "output"))
        take_output(reader, arena, name, json_get_text(event, "Output", ""));
    else if (fate < COUNT(verdicts))
        end_test(reader, arena, name, (Fate)fate);
}

// The compiler's messages come between the events as plain text.
static bool take_line(void *context, const char *line)
{
    Reader *reader = context;
    Arena scratch = {0};
    json_t *event = json_loads(line, JSON_ALLOW_NUL, NULL);
    if (json_is_object(event))
        take_event(reader, &scratch, event);
    else if (strstr(line, "\"Action\":"))
        outcomes_complain(reader->outcomes, WATCH_BREACH, "an event is damaged: %.200s", line);
    else if (starts_with(line, "FAIL\t"))
        outcomes_complain(reader->outcomes, WATCH_BREACH, "%.200s", line);
    json_decref(event);
    arena_free(&scratch);
    return true;
}

void go_test_read(FILE *stream, TestOutcomes *outcomes)
{
    Reader reader = {outcomes, json_object(), .packages = json_object()};
    read_lines(stream, take_line, &reader, outcomes);
    const char *name;
    json_t *printed;
    // Jansson keeps the order, so the last is the one that began last.
    json_object_foreach(reader.running, name, printed)
    {
        Part *kept = outcomes_add(outcomes, (Part){name, .fate = FATE_UNREACHED});
        outcomes->in_flight = kept ? kept->name : NULL;
    }
    if (json_object_size(reader.running))
        outcomes_complain(outcomes, WATCH_BREACH, "it stopped while a test was running");
    if (!reader.ended || json_object_size(reader.packages))
        outcomes_complain(outcomes, WATCH_BREACH,
                          "a package has no verdict: it did not build, it exited early, or this is "
                          "not the output of `go test -json`");
    if (!outcomes->count)
        outcomes->skipped = "it has no test for this target";
    outcomes_name_apart(outcomes);
    json_decref(reader.running);
    json_decref(reader.packages);
}
