#include "bisect/referee.h"

#include "base/file.h"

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
static json_t *runs_of(Referee *referee, const char *key)
{
    if (!json_object_get(referee->states, key))
        json_object_set_new_nocheck(referee->states, key, json_array());
    return json_object_get(referee->states, key);
}

static RunReport observation_at(const json_t *runs, size_t index)
{
    const json_t *run = json_array_get(runs, index);
    RunReport seen = {RUN_PASSED, json_get_text(run, "text", ""),
                      json_get_text(run, "cause", NULL)};
    while (seen.kind < RUN_UNTESTABLE &&
           !equal(kind_names[seen.kind], json_get_text(run, "run", "")))
        seen.kind++;
    return seen;
}

void referee_start(Referee *referee)
{
    referee->states = json_object();
    char *cursor =
        referee->log ? file_read(referee->arena, referee->log, LOG_LIMIT, NULL, &(Error){0}) : NULL;
    for (const char *line; cursor && (line = next_line(&cursor));) {
        json_t *run = json_loads(line, 0, NULL);
        if (json_get_text(run, "state", NULL))
            json_array_append(runs_of(referee, json_get_text(run, "state", NULL)), run);
        json_decref(run);
    }
    referee->steps = json_object_size(referee->states);
    if (referee->steps) {
        // The last line may be torn.
        file_append(referee->log, "\n");
        referee->report(format(referee->arena, "resuming after %zu steps", referee->steps));
    }
}

void referee_end(Referee *referee)
{
    json_decref(referee->states);
}

static bool run_once(Referee *referee, const char *key, bool afresh)
{
    RunReport seen = {.kind = RUN_TROUBLE};
    for (int tries = 0; seen.kind == RUN_TROUBLE && tries < TROUBLE_TRIES; tries++)
        seen = referee->observe(referee->context, key, afresh);
    referee->troubled = seen.kind == RUN_TROUBLE;
    if (referee->troubled)
        return fail(&referee->error, "%s: %s", referee->label(referee->context, key), seen.text);
    json_t *run = json_pack("{ssss}", "state", key, "run", kind_names[seen.kind]);
    json_set_text(run, "label", referee->label(referee->context, key));
    json_set_text(run, "text", seen.text);
    json_set_text(run, "cause", seen.cause);
    if (referee->log)
        file_append(referee->log, format(referee->arena, "%s\n", json_line(referee->arena, run)));
    json_array_append_new(runs_of(referee, key), run);
    return true;
}

static bool is_wanted(const Referee *referee, RunReport seen)
{
    return seen.kind == RUN_FAILED && equal(seen.text, referee->wanted.text) &&
           (!seen.cause || !referee->wanted.cause || equal(seen.cause, referee->wanted.cause));
}

// Only the states that have failed at least once say how often a failing state fails.
static void count_failures(Referee *referee)
{
    const char *key;
    json_t *runs;
    referee->failures = referee->runs = 0;
    json_object_foreach(referee->states, key, runs)
    {
        size_t failures = 0;
        for (size_t i = 0; i < json_array_size(runs); i++)
            failures += is_wanted(referee, observation_at(runs, i));
        referee->failures += failures;
        referee->runs += failures ? json_array_size(runs) : 0;
    }
}

bool referee_is_flaky(const Referee *referee)
{
    return referee->failures < referee->runs;
}

// The chance that a failing state passes once, put on the high side.
static double miss_chance(const Referee *referee)
{
    return 1 - (double)referee->failures / ((double)referee->runs + 2) *
                   (referee_is_flaky(referee) ? 0.8 : 1);
}

static size_t passes_needed(const Referee *referee, bool verifying)
{
    size_t passes = 0;
    double missed = 1;
    if (!referee_is_flaky(referee))
        return verifying ? VERIFY_LOOKS : 1;
    for (; missed > (verifying ? 0.0005 : 0.01) && passes < MOST_LOOKS; passes++)
        missed *= miss_chance(referee);
    return passes;
}

double referee_confidence(const Referee *referee)
{
    double missed = 1;
    for (size_t i = passes_needed(referee, true); i--;)
        missed *= miss_chance(referee);
    return 1 - missed;
}

static const char *describe(const Referee *referee, RunReport seen, size_t passes)
{
    if (seen.kind == RUN_PASSED)
        return passes > 1 ? format(referee->arena, "passes %zu times", passes) : "passes";
    if (is_wanted(referee, seen))
        return format(referee->arena, "fails (%s)", seen.text);
    return format(referee->arena, "skipped: %s%s",
                  seen.kind == RUN_FAILED ? "another failure: " : "", seen.text);
}

static Side announce(Referee *referee, const char *key, RunReport seen, size_t passes,
                     const char *progress)
{
    bool failed = is_wanted(referee, seen);
    if (progress)
        referee->report(format(referee->arena, "step %zu, %s: %s: %s", referee->steps, progress,
                               referee->label(referee->context, key),
                               describe(referee, seen, passes)));
    if (seen.kind != RUN_PASSED && !failed)
        return SIDE_SKIP;
    return failed != referee->fixed ? SIDE_AFTER : SIDE_BEFORE;
}

// Looks at the runs from `first` on, making more until one does not pass or enough have.
static Side decide(Referee *referee, const char *key, size_t first, size_t enough, bool afresh,
                   const char *progress)
{
    const json_t *runs = runs_of(referee, key);
    RunReport seen = {.kind = RUN_PASSED};
    size_t at = first, known = json_array_size(runs);
    for (; seen.kind == RUN_PASSED && (at < first + enough || at < json_array_size(runs)); at++) {
        if (at == json_array_size(runs)) {
            if (!run_once(referee, key, afresh && at == known))
                return SIDE_STOP;
        }
        seen = observation_at(runs, at);
    }
    if (seen.kind == RUN_FAILED && !referee->wanted.text)
        referee->wanted = seen;
    count_failures(referee);
    referee->steps += first == known && at > known;
    return announce(referee, key, seen, at - first, at > known ? progress : NULL);
}

Side referee_side(Referee *referee, const char *key, size_t left)
{
    return decide(referee, key, 0, passes_needed(referee, false), false,
                  format(referee->arena, "about %zu left", left));
}

Side referee_verify(Referee *referee, const char *key)
{
    // A state that is known to fail may need as many tries to do so again.
    return decide(referee, key, json_array_size(runs_of(referee, key)),
                  passes_needed(referee, true), true, "checking the answer");
}

static bool wrong_end(Referee *referee, const char *key, const char *should)
{
    static const char *const verbs[] = {
        [RUN_PASSED] = "passes", [RUN_FAILED] = "fails: ", [RUN_UNTESTABLE] = "cannot be tested: "};
    const json_t *runs = runs_of(referee, key);
    RunReport last = observation_at(runs, json_array_size(runs) - 1);
    return fail(&referee->error, "%s should %s, and %s%s; correct --good and --bad%s",
                referee->label(referee->context, key), should, verbs[last.kind], last.text,
                referee->fixed ? "" : ", or give --fixed to look for a cure");
}

bool referee_ends(Referee *referee, const char *before, const char *after)
{
    const char *failing = referee->fixed ? before : after,
               *passing = referee->fixed ? after : before;
    Side fails = referee->fixed ? SIDE_BEFORE : SIDE_AFTER;
    Side side = decide(referee, failing, 0, FLAKY_LOOKS, true, "checking the ends");
    if (side == SIDE_STOP)
        return false;
    if (side != fails)
        return wrong_end(referee, failing, "fail");
    while (referee->runs < (referee_is_flaky(referee) ? FLAKY_LOOKS : FIRST_LOOKS)) {
        if (!run_once(referee, failing, false))
            return false;
        count_failures(referee);
    }
    if (referee_is_flaky(referee))
        referee->report(format(referee->arena, "the case is flaky: it failed so in %zu of %zu runs",
                               referee->failures, referee->runs));
    side = decide(referee, passing, 0, passes_needed(referee, false), true, "checking the ends");
    if (side == SIDE_STOP)
        return false;
    if (side == fails || side == SIDE_SKIP)
        return wrong_end(referee, passing, "pass");
    return true;
}
