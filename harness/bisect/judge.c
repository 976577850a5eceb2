#include "bisect/judge.h"

#include "base/file.h"

#include <string.h>

enum {
    FIRST_LOOKS = 5,
    FLAKY_LOOKS = 30,
    VERIFY_LOOKS = 8,
    MOST_LOOKS = 200,
    TROUBLE_TRIES = 3,
    LOG_LIMIT = 1 << 30
};

static const char *const kind_names[] = {"passed", "failed", "untestable"};

// What has been seen of a state is a list of its lines in the log.
static json_t *runs_of(Judge *judge, const char *key)
{
    if (!json_object_get(judge->states, key))
        json_object_set_new_nocheck(judge->states, key, json_array());
    return json_object_get(judge->states, key);
}

static Observation observation_at(const json_t *runs, size_t index)
{
    const json_t *run = json_array_get(runs, index);
    Observation seen = {RUN_PASSED, json_get_text(run, "text", ""),
                        json_get_text(run, "cause", NULL)};
    while (seen.kind < RUN_UNTESTABLE &&
           !equal(kind_names[seen.kind], json_get_text(run, "run", "")))
        seen.kind++;
    return seen;
}

void judge_start(Judge *judge)
{
    judge->states = json_object();
    char *cursor =
        judge->log ? file_read(judge->arena, judge->log, LOG_LIMIT, NULL, &(Error){0}) : NULL;
    for (const char *line; cursor && (line = next_line(&cursor));) {
        json_t *run = json_loads(line, 0, NULL);
        if (json_get_text(run, "state", NULL))
            json_array_append(runs_of(judge, json_get_text(run, "state", NULL)), run);
        json_decref(run);
    }
    judge->steps = json_object_size(judge->states);
    if (judge->steps) {
        // The last line may be torn.
        file_append(judge->log, "\n");
        judge->report(format(judge->arena, "resuming after %zu steps", judge->steps));
    }
}

void judge_end(Judge *judge)
{
    json_decref(judge->states);
}

static bool run_once(Judge *judge, const char *key, bool afresh)
{
    Observation seen = {.kind = RUN_TROUBLE};
    for (int tries = 0; seen.kind == RUN_TROUBLE && tries < TROUBLE_TRIES; tries++)
        seen = judge->observe(judge->context, key, afresh);
    judge->troubled = seen.kind == RUN_TROUBLE;
    if (judge->troubled)
        return fail(&judge->error, "%s: %s", judge->label(judge->context, key), seen.text);
    json_t *run = json_pack("{ssss}", "state", key, "run", kind_names[seen.kind]);
    json_set_text(run, "label", judge->label(judge->context, key));
    json_set_text(run, "text", seen.text);
    json_set_text(run, "cause", seen.cause);
    if (judge->log)
        file_append(judge->log, format(judge->arena, "%s\n", json_line(judge->arena, run)));
    json_array_append_new(runs_of(judge, key), run);
    return true;
}

static bool is_wanted(const Judge *judge, Observation seen)
{
    return seen.kind == RUN_FAILED && equal(seen.text, judge->wanted.text) &&
           (!seen.cause || !judge->wanted.cause || equal(seen.cause, judge->wanted.cause));
}

// Only the states that have failed at least once say how often a failing state fails.
static void count_failures(Judge *judge)
{
    const char *key;
    json_t *runs;
    judge->failures = judge->runs = 0;
    json_object_foreach(judge->states, key, runs)
    {
        size_t failures = 0;
        for (size_t i = 0; i < json_array_size(runs); i++)
            failures += is_wanted(judge, observation_at(runs, i));
        judge->failures += failures;
        judge->runs += failures ? json_array_size(runs) : 0;
    }
}

bool judge_is_flaky(const Judge *judge)
{
    return judge->failures < judge->runs;
}

// The chance that a failing state passes once, put on the high side.
static double miss_chance(const Judge *judge)
{
    return 1 -
           (double)judge->failures / ((double)judge->runs + 2) * (judge_is_flaky(judge) ? 0.8 : 1);
}

static size_t passes_needed(const Judge *judge, bool verifying)
{
    size_t passes = 0;
    double missed = 1;
    if (!judge_is_flaky(judge))
        return verifying ? VERIFY_LOOKS : 1;
    for (; missed > (verifying ? 0.0005 : 0.01) && passes < MOST_LOOKS; passes++)
        missed *= miss_chance(judge);
    return passes;
}

double judge_confidence(const Judge *judge)
{
    double missed = 1;
    for (size_t i = passes_needed(judge, true); i--;)
        missed *= miss_chance(judge);
    return 1 - missed;
}

static const char *describe(const Judge *judge, Observation seen, size_t passes)
{
    if (seen.kind == RUN_PASSED)
        return passes > 1 ? format(judge->arena, "passes %zu times", passes) : "passes";
    if (is_wanted(judge, seen))
        return format(judge->arena, "fails (%s)", seen.text);
    return format(judge->arena, "skipped: %s%s", seen.kind == RUN_FAILED ? "another failure: " : "",
                  seen.text);
}

static Side announce(Judge *judge, const char *key, Observation seen, size_t passes,
                     const char *progress)
{
    bool failed = is_wanted(judge, seen);
    if (progress)
        judge->report(format(judge->arena, "step %zu, %s: %s: %s", judge->steps, progress,
                             judge->label(judge->context, key), describe(judge, seen, passes)));
    if (seen.kind != RUN_PASSED && !failed)
        return SIDE_SKIP;
    return failed != judge->fixed ? SIDE_AFTER : SIDE_BEFORE;
}

// Looks at the runs from `first` on, making more until one does not pass or enough have.
static Side decide(Judge *judge, const char *key, size_t first, size_t enough, bool afresh,
                   const char *progress)
{
    const json_t *runs = runs_of(judge, key);
    Observation seen = {.kind = RUN_PASSED};
    size_t at = first, known = json_array_size(runs);
    for (; seen.kind == RUN_PASSED && (at < first + enough || at < json_array_size(runs)); at++) {
        if (at == json_array_size(runs)) {
            if (!run_once(judge, key, afresh && at == known))
                return SIDE_STOP;
        }
        seen = observation_at(runs, at);
    }
    if (seen.kind == RUN_FAILED && !judge->wanted.text)
        judge->wanted = seen;
    count_failures(judge);
    judge->steps += first == known && at > known;
    return announce(judge, key, seen, at - first, at > known ? progress : NULL);
}

Side judge_side(Judge *judge, const char *key, size_t left)
{
    return decide(judge, key, 0, passes_needed(judge, false), false,
                  format(judge->arena, "about %zu left", left));
}

Side judge_verify(Judge *judge, const char *key)
{
    // A state that is known to fail may need as many tries to do so again.
    return decide(judge, key, json_array_size(runs_of(judge, key)), passes_needed(judge, true),
                  true, "checking the answer");
}

static bool wrong_end(Judge *judge, const char *key, const char *should)
{
    static const char *const verbs[] = {
        [RUN_PASSED] = "passes", [RUN_FAILED] = "fails: ", [RUN_UNTESTABLE] = "cannot be tested: "};
    const json_t *runs = runs_of(judge, key);
    Observation last = observation_at(runs, json_array_size(runs) - 1);
    return fail(&judge->error, "%s should %s, and %s%s; correct --good and --bad%s",
                judge->label(judge->context, key), should, verbs[last.kind], last.text,
                judge->fixed ? "" : ", or give --fixed to look for a cure");
}

bool judge_ends(Judge *judge, const char *before, const char *after)
{
    const char *failing = judge->fixed ? before : after, *passing = judge->fixed ? after : before;
    Side fails = judge->fixed ? SIDE_BEFORE : SIDE_AFTER;
    Side side = decide(judge, failing, 0, FLAKY_LOOKS, true, "checking the ends");
    if (side == SIDE_STOP)
        return false;
    if (side != fails)
        return wrong_end(judge, failing, "fail");
    while (judge->runs < (judge_is_flaky(judge) ? FLAKY_LOOKS : FIRST_LOOKS)) {
        if (!run_once(judge, failing, false))
            return false;
        count_failures(judge);
    }
    if (judge_is_flaky(judge))
        judge->report(format(judge->arena, "the case is flaky: it failed so in %zu of %zu runs",
                             judge->failures, judge->runs));
    side = decide(judge, passing, 0, passes_needed(judge, false), true, "checking the ends");
    if (side == SIDE_STOP)
        return false;
    if (side == fails || side == SIDE_SKIP)
        return wrong_end(judge, passing, "pass");
    return true;
}
