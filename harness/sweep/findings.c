#include "sweep/findings.h"

#include "base/path.h"
#include "base/signals.h"
#include "sweep/inquiry.h"
#include "sweep/reproducer.h"
#include "sweep/shrink.h"
#include "sweep/sweep.h"

// A back end that is badly broken has hundreds of findings, and the first few say why.
enum { MOST_INQUIRIES = 10, MOST_REPRODUCERS = 60, MOST_HANGS_REPRODUCED = 2 };

typedef struct {
    Arena *arena;
    const Hunt *hunt;
    Sweep sweep;
    Expectations expected;
    FailedChecks failures; // those that nothing excuses
    size_t findings, hangs;
    Journal *journal;
    Results *results;
    bool good; // all has been recorded
    Error *error;
} State;

// A cell that is not `final` goes to the journal alone, where a later line will take its place.
static void record(State *state, Result result, bool is_final)
{
    const Lane *lane = state->hunt->lane;
    result.target = lane->target->name;
    result.runtime = lane->label;
    result.route = lane->route;
    if (!equal(result.name, state->expected.holder))
        result.file = state->expected.holder;
    Arena scratch = {0};
    const char *line = result_encode(&scratch, &result);
    if (state->good)
        state->good = journal_append(state->journal, line, state->error);
    if (state->good && is_final)
        state->good = results_add(state->results, line, state->error) != NULL;
    arena_free(&scratch);
}

static Result result_of_part(const State *state, Arena *arena, const Part *part)
{
    Observation alone = {FATE_PASSED, .parts = part, .part_count = 1};
    return (Result){part->name, .verdict = *judge(arena, &alone, &state->expected).parts->verdict};
}

// `shown` is the check that the reader is told of: the part's own, or what it shrank to.
static void itemise(const State *state, Arena *arena, Check own, Check shown, Finding *finding)
{
    const Generator *generator = state->hunt->generator;
    const Answer *answer = batches_answer(&state->sweep.batches, shown);
    if (!generator->itemise)
        finding->signature = generator->spell(generator, arena, shown);
    else if (answer->kind != CHECK_HOLDS)
        generator->itemise(generator, arena, shown, answer, finding);
    finding->wrong = batches_answer(&state->sweep.batches, own)->wrong;
}

static void take_part(void *context, size_t index, Check check)
{
    State *state = context;
    const Generator *generator = state->hunt->generator;
    FailedChecks *failures = &state->failures;
    Arena scratch = {0};
    Result result = result_of_part(state, &scratch, &state->sweep.parts[index]);
    bool is_red = status_is_red(result.verdict.status);
    itemise(state, &scratch, check, check, &result.finding);
    record(state, result, !is_red);
    arena_free(&scratch);
    if (!is_red)
        return;
    size_t place = failures->count;
    check.text = copy(state->arena, check.text);
    *APPEND(state->arena, failures->items, failures->count) =
        (FailedCheck){index, check, check, .leader = place};
    if (generator->note_failure)
        generator->note_failure(generator, check);
}

// In a batch, a check may have suffered from the one before it. Returns the check that was
// reproduced: the shrunk one, or failing that the original.
static Check add_reproducer(State *state, const FailedCheck *failure, Part *part, Result *result)
{
    const Hunt *hunt = state->hunt;
    const Batches *batches = &state->sweep.batches;
    Check check = failure->shrunk;
    Reproduction outcome = reproduce(batches, check, &hunt->cell, &part->reason, result);
    if (outcome == REPRODUCTION_PASSED && check.text != failure->found.text) {
        check = failure->found;
        outcome = reproduce(batches, check, &hunt->cell, &part->reason, result);
    }
    if (outcome == REPRODUCTION_PASSED)
        part->reason =
            format(state->arena,
                   "%s; alone it passes, so it rests on what ran before it, or on its values",
                   part->reason);
    if (outcome != REPRODUCTION_FAILED)
        return failure->found;
    if (hunt->generator->tests_the_compiler && state->findings <= MOST_INQUIRIES &&
        part->manner != MANNER_HANG) {
        const char *reproducer = result->finding.reproducer, *folder = batches->setting.folder;
        result->finding.cure = find_cure(state->arena, hunt, reproducer, folder);
        result->explanation.evidence.code =
            list_native_code(state->arena, hunt, reproducer, folder);
    }
    return check;
}

// Returns the check that the finding is about.
static Check make_finding(State *state, size_t index, Part *part, Result *result)
{
    const Generator *generator = state->hunt->generator;
    const FailedChecks *failures = &state->failures;
    const FailedCheck *failure = &failures->items[index];
    const Batches *batches = &state->sweep.batches;
    Check check = failure->shrunk;
    bool is_affordable = ++state->findings <= (batches->is_stuck ? 1 : MOST_REPRODUCERS);
    if (part->manner == MANNER_HANG && ++state->hangs > MOST_HANGS_REPRODUCED)
        is_affordable = false;
    if (is_affordable && !signals_interrupted())
        check = add_reproducer(state, failure, part, result);
    else
        part->reason = generator->describe(generator, state->arena, check,
                                           batches_answer(batches, check)->detail);
    result->finding.original = generator->spell(generator, state->arena, failure->found);
    for (size_t i = index; i < failures->count; i++)
        result->finding.count += failures->items[i].leader == index;
    if (result->finding.count > 1)
        part->reason = format(state->arena, "%s (%zu %s shrink to this)", part->reason,
                              result->finding.count, generator->noun);
    return check;
}

static void record_failure(State *state, size_t index, bool is_shrunk)
{
    const FailedCheck *failure = &state->failures.items[index];
    const FailedCheck *leader = &state->failures.items[failure->leader];
    Part part = state->sweep.parts[failure->part];
    Result result = {part.name, .finding.fault = leader->fault};
    Check shown = failure->found;
    Arena scratch = {0};
    if (is_shrunk && leader == failure)
        shown = make_finding(state, index, &part, &result);
    else if (is_shrunk)
        result.explanation.like = state->sweep.parts[leader->part].name;
    itemise(state, &scratch, failure->found, shown, &result.finding);
    result.verdict = result_of_part(state, &scratch, &part).verdict;
    record(state, result, true);
    arena_free(&scratch);
}

static void record_failures(State *state)
{
    const Hunt *hunt = state->hunt;
    Batches *batches = &state->sweep.batches;
    bool is_shrunk = hunt->shrink && !signals_interrupted();
    Error error;
    failures_group(batches, &state->failures);
    if (is_shrunk && !shrink_all(batches, &state->failures, hunt->announce, &error))
        hunt->announce(format(state->arena, "shrinking stopped: %s", error.text));
    for (size_t i = 0; i < state->failures.count && state->good; i++)
        record_failure(state, i, is_shrunk);
}

// The audit is a part, so that it is compared and excused apart from the holder.
static void record_audit(State *state, Observation *seen)
{
    static const Fate fates[] = {[WATCH_COULD_NOT_TELL] = FATE_UNTOLD,
                                 [WATCH_BREACH] = FATE_FAILED,
                                 [WATCH_CLEAN] = FATE_PASSED};
    Sweep *sweep = &state->sweep;
    Watch watch = sweep_audit(sweep);
    if (watch.sight == WATCH_NOT_ASKED)
        return;
    Part *part = APPEND(state->arena, sweep->parts, sweep->part_count);
    *part = (Part){format(state->arena, "%s/audit", state->hunt->generator->name),
                   fates[watch.sight], .reason = watch.account};
    seen->parts = sweep->parts;
    seen->part_count = sweep->part_count;
    Result result = result_of_part(state, state->arena, part);
    result.explanation = sweep->batches.audit.explanation;
    record(state, result, true);
}

static Observation sweep_lane(State *state)
{
    const Hunt *hunt = state->hunt;
    const Lane *lane = hunt->lane;
    const char *limits = hunt->generator->limits;
    if (lane->unavailable)
        return (Observation){FATE_SKIPPED, lane->unavailable,
                             .excuse = lane->needs_setup ? EXCUSE_NOT_SET_UP : EXCUSE_NO_RUNTIME};
    if (lane->trouble)
        return (Observation){FATE_UNTOLD, .reason = lane->trouble};
    if (limits) {
        hunt->announce(limits);
        record(state,
               (Result){format(state->arena, "%s/convention", hunt->generator->name),
                        .verdict = judge_skipped(limits, EXCUSE_NOT_SET_UP)},
               true);
    }
    Observation seen = sweep_run(&state->sweep);
    hunt->announce(format(state->arena, "%s, %s: %s, in %.1f s", lane->target->name, lane->label,
                          sweep_totals(&state->sweep), seen.seconds));
    record_audit(state, &seen);
    record_failures(state);
    return seen;
}

bool findings_hunt(const Hunt *hunt, Journal *journal, Results *results, Strings *extra,
                   Error *error)
{
    Arena *arena = results->arena;
    const Lane *lane = hunt->lane;
    State state = {arena,
                   hunt,
                   .sweep = {{arena,
                              {lane, hunt->generator,
                               .folder = path_join(arena, journal->folder, "cells/.batches")},
                              .jobs = lane->route->boots_guest ? 1 : hunt->jobs},
                             hunt->seconds,
                             .on_part = take_part,
                             .context = &state},
                   .expected = {.lane = lane,
                                .holder = format(arena, "%s/sweep", hunt->generator->name),
                                .part_prefix = ""},
                   .journal = journal,
                   .results = results,
                   .good = true,
                   .error = error};
    Observation seen = sweep_lane(&state);
    batches_end(&state.sweep.batches);
    for (EACH(const FailedCheck, failure, state.failures.items, state.failures.count))
        if (failure->part >= state.sweep.planned_count)
            strings_add(extra, seen.parts[failure->part].name);
    if (signals_interrupted())
        return state.good;
    Judgement judgement = judge(arena, &seen, &state.expected);
    for (size_t i = 0; i < judgement.part_count; i++)
        if (seen.parts[i].fate == FATE_UNREACHED)
            record(&state, (Result){seen.parts[i].name, .verdict = *judgement.parts[i].verdict},
                   true);
    record(&state, (Result){state.expected.holder, .verdict = judgement.verdict}, true);
    return state.good;
}
