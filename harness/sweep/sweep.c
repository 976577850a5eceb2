#include "sweep/sweep.h"

#include "base/clock.h"
#include "base/path.h"
#include "base/signals.h"
#include "sweep/inquiry.h"
#include "sweep/reproducer.h"
#include "sweep/shrink.h"

// A back end that is badly broken has hundreds of findings, and the first few say why.
enum { MOST_INQUIRIES = 10, MOST_REPRODUCERS = 60, SHRINKING_SECONDS = 15 };

typedef struct {
    Arena *arena;
    const Sweep *sweep;
    const Generator *generator;
    Batches batches;
    FailedChecks failures;
    size_t checks, values, not_compiled, findings;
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

static bool record_check(State *state, const char *name, Check check, Result result)
{
    const Generator *generator = state->generator;
    const Answer *answer = batches_answer(&state->batches, check);
    Arena scratch = {0};
    if (!generator->itemise)
        result.finding.signature = generator->spell(generator, &scratch, check);
    else if (answer->kind != CHECK_HOLDS)
        generator->itemise(generator, &scratch, check, answer, &result.finding);
    bool good = record(state, name, result);
    arena_free(&scratch);
    return good;
}

// For what keeps the whole sweep from going on.
static bool record_obstacle(State *state, Status status, const char *reason)
{
    const char *name = format(state->arena, "%s/sweep", state->generator->name);
    Verdict verdict = {status, .reason = copy(state->arena, reason)};
    if (status == STATUS_UNSUPPORTED)
        verdict.excuse = state->sweep->lane->needs_setup ? EXCUSE_NOT_SET_UP : EXCUSE_NO_RUNTIME;
    return record(state, name, (Result){.verdict = verdict});
}

static Manner manner_of(AnswerKind kind)
{
    static const Manner manners[] = {[CHECK_WRONG] = MANNER_WRONG,
                                     [CHECK_CRASHED] = MANNER_CRASH,
                                     [CHECK_HUNG] = MANNER_HANG,
                                     [CHECK_THREW] = MANNER_WRONG,
                                     [CHECK_NOT_BUILT] = MANNER_BUILD};
    return manners[kind];
}

static Verdict verdict_as_found(State *state, Check check)
{
    static const Status statuses[] = {[CHECK_HOLDS] = STATUS_PASS,
                                      [CHECK_REFUSED] = STATUS_UNSUPPORTED,
                                      [CHECK_NOT_COMPILED] = STATUS_UNSUPPORTED,
                                      [CHECK_NOT_REACHED] = STATUS_BLOCKED,
                                      [CHECK_WRONG] = STATUS_FAIL,
                                      [CHECK_CRASHED] = STATUS_FAIL,
                                      [CHECK_HUNG] = STATUS_TIMEOUT,
                                      [CHECK_THREW] = STATUS_FAIL,
                                      [CHECK_NOT_BUILT] = STATUS_FAIL};
    Answer answer = *batches_answer(&state->batches, check);
    Verdict verdict = {statuses[answer.kind], answer.detail,
                       .failure.manner = manner_of(answer.kind)};
    if (verdict.status == STATUS_UNSUPPORTED)
        verdict.excuse = EXCUSE_NOT_APPLICABLE;
    if (answer_is_failure(answer))
        verdict.reason =
            state->generator->describe(state->generator, state->arena, check, answer.detail);
    return verdict;
}

// In a batch, a check may have suffered from the one before it. Sets `check` to the one that was
// reproduced: the shrunk one, or failing that the original.
static Result confirm(State *state, const FailedCheck *failure, Check *check)
{
    *check = failure->shrunk;
    Result alone = reproduce(&state->batches, *check, &state->sweep->cell);
    if (alone.verdict.status == STATUS_PASS && check->text != failure->found.text) {
        *check = failure->found;
        alone = reproduce(&state->batches, *check, &state->sweep->cell);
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

static void inquire(State *state, Result *result)
{
    const char *reproducer = result->finding.reproducer, *folder = state->batches.folder;
    if (!state->sweep->inquire || !reproducer || state->findings > MOST_INQUIRIES)
        return;
    result->finding.cure = find_cure(state->arena, state->sweep, reproducer, folder);
    result->explanation.evidence.code =
        list_native_code(state->arena, state->sweep, reproducer, folder);
}

// Sets `check` to the one that the result is about.
static Result make_finding(State *state, size_t index, Check *check)
{
    const FailedChecks *failures = &state->failures;
    const FailedCheck *failure = &failures->items[index];
    *check = failure->shrunk;
    Result result = {.verdict = verdict_as_found(state, *check)};
    if (++state->findings <= MOST_REPRODUCERS && !signals_interrupted()) {
        Result alone = confirm(state, failure, check);
        inquire(state, &alone);
        if (!signals_interrupted())
            result = alone;
    }
    result.finding.original =
        state->generator->spell(state->generator, state->arena, failure->found);
    for (size_t i = index; i < failures->count; i++)
        result.finding.count += failures->items[i].leader == index;
    if (result.finding.count > 1)
        result.verdict.reason =
            format(state->arena, "%s (%zu %s shrink to this)", result.verdict.reason,
                   result.finding.count, state->generator->noun);
    return result;
}

static bool record_failure(State *state, size_t index, bool is_shrunk)
{
    const FailedCheck *failure = &state->failures.items[index];
    const FailedCheck *leader = &state->failures.items[failure->leader];
    Check check = failure->found;
    Result result = {0};
    if (!is_shrunk)
        result.verdict = verdict_as_found(state, check);
    else if (leader == failure)
        result = make_finding(state, index, &check);
    else
        result.verdict =
            (Verdict){STATUS_BLOCKED,
                      format(state->arena, "it shrinks to the same fault as %s", leader->name),
                      .rung = leader->name};
    result.finding.fault = leader->fault;
    result.finding.wrong = batches_answer(&state->batches, failure->found)->wrong;
    return record_check(state, failure->name, check, result);
}

static void keep_failure(State *state, const char *name, Check check)
{
    FailedChecks *failures = &state->failures;
    size_t index = failures->count;
    check.text = copy(state->arena, check.text);
    *APPEND(state->arena, failures->items, failures->count) =
        (FailedCheck){copy(state->arena, name), check, check, .leader = index};
    if (state->generator->note_failure)
        state->generator->note_failure(state->generator, check);
}

// Records what is settled, and keeps the failures for later. A check that never ran gets no cell.
static bool sort_out(State *state, const Lot *lot)
{
    for (size_t i = 0; i < lot->checks.count; i++) {
        Check check = lot->checks.items[i];
        const Answer *answer = batches_answer(&state->batches, check);
        if (!answer)
            continue;
        state->checks++;
        state->values += answer->values;
        state->not_compiled += answer->kind == CHECK_NOT_COMPILED;
        if (answer_is_failure(*answer))
            keep_failure(state, lot->names.items[i], check);
        else if (!record_check(state, lot->names.items[i], check,
                               (Result){.verdict = verdict_as_found(state, check)}))
            return false;
    }
    return true;
}

static void announce_totals(const State *state, double seconds)
{
    const Sweep *sweep = state->sweep;
    Text line = {.arena = state->arena};
    text_format(&line, "%s, %s: ", sweep->lane->target->name, sweep->lane->label);
    if (sweep->scope)
        text_format(&line, "%s, %zu checks, ", sweep->scope, state->checks);
    else
        text_format(&line, "%zu checks in %zu %s, of which ", state->values, state->checks,
                    state->generator->noun);
    if (state->not_compiled)
        text_format(&line, "%zu stayed in the interpreter and ", state->not_compiled);
    text_format(&line, "%zu failed, in %.1f s", state->failures.count, seconds);
    sweep->announce(line.bytes);
}

// Sets `going` to false if the checks could not be run. False if they could not be recorded.
static bool run_lots(State *state, bool *going)
{
    const Sweep *sweep = state->sweep;
    double start = clock_now();
    *going = batches_run(&state->batches, &sweep->lot.checks, state->error);
    bool good = sort_out(state, &sweep->lot);
    for (size_t number = 0; good && *going && clock_now() - start < sweep->seconds; number++) {
        Arena arena = {0};
        Lot lot = state->generator->make_more(state->generator, &arena, number);
        *going = batches_run(&state->batches, &lot.checks, state->error);
        good = sort_out(state, &lot);
        arena_free(&arena);
    }
    if (good && *going)
        announce_totals(state, clock_now() - start);
    return good;
}

// Shrinking is the long part, so what is settled goes to the journal first; and whatever stops the
// sweep, the failures found so far are kept.
static bool sweep_checks(State *state)
{
    const Sweep *sweep = state->sweep;
    bool going;
    if (!run_lots(state, &going))
        return false;
    if (going && sweep->lane->state.audit_tools &&
        !record(state, format(state->arena, "%s/audit", state->generator->name),
                (Result){.verdict = state->batches.breach.verdict,
                         .explanation = state->batches.breach.explanation}))
        return false;
    failures_group(&state->batches, &state->failures);
    if (going && sweep->shrink)
        going = shrink_all(&state->batches, &state->failures,
                           SHRINKING_SECONDS * sweep->lane->timeout_scale, sweep->announce,
                           state->error);
    if (!going && !record_obstacle(state, STATUS_UNRESOLVED, state->error->text))
        return false;
    for (size_t i = 0; i < state->failures.count; i++)
        if (!record_failure(state, i, going && sweep->shrink))
            return false;
    return true;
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
                   .journal = journal,
                   .results = results,
                   .error = error};
    if (lane->unavailable)
        return record_obstacle(&state, STATUS_UNSUPPORTED, lane->unavailable);
    if (lane->trouble)
        return record_obstacle(&state, STATUS_UNRESOLVED, lane->trouble);
    if (sweep->limits)
        sweep->announce(sweep->limits);
    bool good = sweep_checks(&state);
    if (good && sweep->limits)
        good = record(
            &state, format(arena, "%s/convention", sweep->generator.name),
            (Result){.verdict = {STATUS_UNSUPPORTED, sweep->limits, .excuse = EXCUSE_NOT_SET_UP}});
    batches_end(&state.batches);
    return good;
}
