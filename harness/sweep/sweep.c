#include "sweep/sweep.h"

#include "base/clock.h"
#include "base/path.h"
#include "base/signals.h"
#include "sweep/reproducer.h"
#include "sweep/shrink.h"

typedef struct {
    Arena *arena;
    const Sweep *sweep;
    const Generator *generator;
    Batches batches;
    Check *shrunk; // beside the sweep's checks; it has no text where the check did not fail
    Journal *journal;
    Results *results;
    Error *error;
} State;

static bool record(State *state, const char *name, Result result)
{
    const Lane *lane = state->sweep->lane;
    result.name = name;
    result.target = lane->target->name;
    result.runtime = lane->label;
    result.route = lane->route;
    Arena scratch = {0};
    const char *line = result_encode(&scratch, &result);
    bool good = journal_append(state->journal, line, state->error);
    if (good)
        good = results_add(state->results, line, state->error) != NULL;
    arena_free(&scratch);
    return good;
}

static bool record_check(State *state, size_t index, Check check, Result result)
{
    result.finding.signature = state->generator->spell(state->generator, state->arena, check);
    return record(state, state->sweep->names.items[index], result);
}

// For what keeps the whole sweep from going on.
static bool record_obstacle(State *state, Status status, const char *reason)
{
    const char *name = format(state->arena, "%s/sweep", state->generator->name);
    return record(state, name, (Result){.verdict = {status, copy(state->arena, reason)}});
}

static bool alike(Check a, Check b)
{
    return a.kind == b.kind && equal(a.text, b.text);
}

static Manner manner_of(AnswerKind kind)
{
    static const Manner manners[] = {[CHECK_WRONG] = MANNER_WRONG,
                                     [CHECK_CRASHED] = MANNER_CRASH,
                                     [CHECK_HUNG] = MANNER_HANG,
                                     [CHECK_THREW] = MANNER_WRONG};
    return manners[kind];
}

static bool record_as_found(State *state, size_t index)
{
    static const Status statuses[] = {
        [CHECK_HOLDS] = STATUS_PASS,   [CHECK_REFUSED] = STATUS_UNSUPPORTED,
        [CHECK_WRONG] = STATUS_FAIL,   [CHECK_CRASHED] = STATUS_FAIL,
        [CHECK_HUNG] = STATUS_TIMEOUT, [CHECK_THREW] = STATUS_FAIL};
    Check check = state->sweep->checks.items[index];
    Answer answer = *batches_answer(&state->batches, check);
    Verdict verdict = {statuses[answer.kind], answer.detail,
                       .failure.manner = manner_of(answer.kind)};
    if (answer_is_failure(answer))
        verdict.reason =
            state->generator->describe(state->generator, state->arena, check, answer.detail);
    return record_check(state, index, check, (Result){.verdict = verdict});
}

// In a batch, a check may have suffered from the one before it. Sets `check` to the one that was
// reproduced: the shrunk one, or failing that the original.
static Result confirm(State *state, size_t index, Check *check)
{
    Check original = state->sweep->checks.items[index];
    *check = state->shrunk[index];
    Result alone = reproduce(&state->batches, *check, &state->sweep->cell);
    if (alone.verdict.status == STATUS_PASS && !alike(*check, original)) {
        *check = original;
        alone = reproduce(&state->batches, original, &state->sweep->cell);
    }
    Answer answer = *batches_answer(&state->batches, *check);
    if (status_is_red(alone.verdict.status))
        alone.verdict.failure.manner = manner_of(answer.kind);
    if (alone.verdict.status != STATUS_PASS)
        return alone;
    const char *reason =
        format(state->arena,
               "%s; but alone it passes, so it rests on what ran before it, or on its values",
               state->generator->describe(state->generator, state->arena, *check, answer.detail));
    return (Result){.verdict = {STATUS_UNRESOLVED, reason}};
}

static bool record_failure(State *state, size_t index)
{
    const Sweep *sweep = state->sweep;
    Check check = sweep->checks.items[index];
    size_t first = 0;
    while (!alike(state->shrunk[first], state->shrunk[index]))
        first++;
    if (first < index) {
        const char *rung = sweep->names.items[first];
        Verdict same = {STATUS_BLOCKED,
                        format(state->arena, "it shrinks to the same fault as %s", rung),
                        .rung = rung};
        return record_check(state, index, check, (Result){.verdict = same});
    }
    const char *original = state->generator->spell(state->generator, state->arena, check);
    Result result = confirm(state, index, &check);
    if (signals_interrupted())
        return record_as_found(state, index);
    result.finding.original = original;
    for (size_t i = index; i < sweep->checks.count; i++)
        result.finding.count += alike(state->shrunk[i], state->shrunk[index]);
    if (result.finding.count > 1)
        result.verdict.reason =
            format(state->arena, "%s (%zu %s shrink to this)", result.verdict.reason,
                   result.finding.count, state->generator->noun);
    return record_check(state, index, check, result);
}

static bool has_failed(const State *state, size_t index)
{
    const Answer *answer = batches_answer(&state->batches, state->sweep->checks.items[index]);
    return answer && answer_is_failure(*answer);
}

// A check that never ran gets no cell.
static bool record_settled(State *state)
{
    for (size_t i = 0; i < state->sweep->checks.count; i++) {
        if (has_failed(state, i) || !batches_answer(&state->batches, state->sweep->checks.items[i]))
            continue;
        if (!record_as_found(state, i))
            return false;
    }
    return true;
}

static bool record_failures(State *state)
{
    for (size_t i = 0; i < state->sweep->checks.count; i++) {
        if (!has_failed(state, i))
            continue;
        bool is_shrunk = state->shrunk[i].text && !signals_interrupted();
        if (!(is_shrunk ? record_failure(state, i) : record_as_found(state, i)))
            return false;
    }
    return true;
}

static bool shrink_failures(State *state, double seconds)
{
    const Sweep *sweep = state->sweep;
    Checks failures = {0};
    for (size_t i = 0; i < sweep->checks.count; i++)
        if (has_failed(state, i))
            *APPEND(state->arena, failures.items, failures.count) = sweep->checks.items[i];
    sweep->announce(format(state->arena, "%s, %s: %s, %zu checks, %zu failed, in %.1f s",
                           sweep->lane->target->name, sweep->lane->label, sweep->scope,
                           sweep->checks.count, failures.count, seconds));
    if (!sweep->shrink)
        return true;
    if (!shrink_all(&state->batches, &failures, sweep->announce, state->error))
        return false;
    for (size_t i = 0, next = 0; i < sweep->checks.count && next < failures.count; i++)
        if (has_failed(state, i))
            state->shrunk[i] = failures.items[next++];
    return true;
}

// Shrinking is the long part, so what is settled goes to the journal first; and whatever stops the
// sweep, the failures found so far are kept.
static bool sweep_checks(State *state)
{
    double start = clock_now();
    bool going = batches_run(&state->batches, &state->sweep->checks, state->error);
    if (!record_settled(state))
        return false;
    if (going)
        going = shrink_failures(state, clock_now() - start);
    if (!going && !record_obstacle(state, STATUS_UNRESOLVED, state->error->text))
        return false;
    return record_failures(state);
}

bool sweep_run(const Sweep *sweep, Journal *journal, Results *results, Error *error)
{
    Arena *arena = results->arena;
    const Lane *lane = sweep->lane;
    State state = {.arena = arena,
                   .sweep = sweep,
                   .generator = &sweep->generator,
                   .batches = {arena, lane, &sweep->generator,
                               path_join(arena, journal->folder, "cells/.batches"),
                               .jobs = lane->route->boots_guest ? 1 : sweep->jobs},
                   .shrunk = arena_alloc(arena, sweep->checks.count * sizeof(Check)),
                   .journal = journal,
                   .results = results,
                   .error = error};
    if (lane->unavailable)
        return record_obstacle(&state, STATUS_UNSUPPORTED, lane->unavailable);
    if (lane->trouble)
        return record_obstacle(&state, STATUS_UNRESOLVED, lane->trouble);
    bool good = sweep_checks(&state);
    batches_end(&state.batches);
    return good;
}
