#include "sweep/findings.h"

#include "base/path.h"
#include "base/pool.h"
#include "base/signals.h"
#include "sweep/events.h"
#include "sweep/inquiry.h"
#include "sweep/reproducer.h"
#include "sweep/triage.h"

// A back end that is badly broken has hundreds of findings, and the first few say why.
enum { MOST_INQUIRIES = 10, MOST_REPRODUCERS = 60, MOST_HANGS_REPRODUCED = 2 };
enum { MOST_IN_COMPANY = 4, MOST_UNSHRUNK_REPRODUCED = 6 };

// A finding, before it is recorded.
typedef struct {
    Check shown; // what the reader is told of
    Result result;
} Outline;

typedef struct {
    Arena *arena;
    const Hunt *hunt;
    Lane uncovered; // for what follows the sweep itself, and so adds nothing to its coverage
    Sweep sweep;
    Expectations expected;
    FailedChecks failures; // those that nothing excuses
    Outline *outlines;     // beside them, once they have been shrunk; else NULL
    size_t *reproduced;    // the places of those that get a reproducer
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

static bool is_news(const State *state, const char *name)
{
    const Hunt *hunt = state->hunt;
    const ResultEntry *old =
        hunt->baseline
            ? results_find(hunt->baseline, name, hunt->lane->target->name, hunt->lane->label)
            : NULL;
    return !old || !status_is_red(old->status);
}

static void take_part(void *context, size_t index, Check check, bool is_settled)
{
    State *state = context;
    const Generator *generator = state->hunt->generator;
    FailedChecks *failures = &state->failures;
    Arena scratch = {0};
    Result result = result_of_part(state, &scratch, &state->sweep.parts[index]);
    bool is_red = status_is_red(result.verdict.status);
    itemise(state, &scratch, check, check, &result.finding);
    record(state, result, is_settled && !is_red);
    if (is_settled)
        state->hunt->count(result.verdict.status);
    arena_free(&scratch);
    if (!is_red || !is_settled)
        return;
    size_t place = failures->count;
    check = check_copy(state->arena, check);
    *APPEND(state->arena, failures->items, failures->count) =
        (FailedCheck){index, check, check, .leader = place,
                      .is_news = is_news(state, state->sweep.parts[index].name)};
    if (generator->note_failure)
        generator->note_failure(generator, check);
}

// In a batch, a check may have suffered from the one before it. The reply is 's' if the shrunk check
// failed alone, 'f' if the one that was found did, or else 'c'; and then the result.
static const char *reproduce_finding(Arena *arena, size_t number, void *context)
{
    const State *state = context;
    const FailedCheck *failure = &state->failures.items[state->reproduced[number]];
    const Batches *batches = &state->sweep.batches;
    const CellOptions *options = &state->hunt->cell;
    Result result = {"", "", "", .route = state->hunt->lane->route};
    const char **reason = &result.verdict.reason;
    *reason = state->sweep.parts[failure->part].reason;
    Reproduction outcome = reproduce(batches, failure->shrunk, options, reason, &result);
    bool is_shrunk = outcome == REPRODUCTION_FAILED;
    if (outcome == REPRODUCTION_PASSED && failure->shrunk.text != failure->found.text)
        outcome = reproduce(batches, failure->found, options, reason, &result);
    char letter = is_shrunk ? 's' : 'f';
    if (outcome == REPRODUCTION_PASSED) {
        letter = 'c';
        *reason = format(
            arena, "%s; alone it passes, so it rests on what ran before it, or on its values%s",
            *reason,
            check_is_interrupted(batches, failure->found) ? ", or on where an event lands" : "");
    }
    return format(arena, "%c%s", letter, result_encode(arena, &result));
}

// Returns how many findings get a reproducer.
static size_t choose_reproduced(State *state)
{
    const FailedChecks *failures = &state->failures;
    size_t count = 0, hangs = 0, unshrunk = 0;
    bool *has_news = arena_alloc(state->arena, failures->count * sizeof *has_news);
    for (EACH(const FailedCheck, failure, failures->items, failures->count))
        has_news[failure->leader] |= failure->is_news;
    // The new ones come first, and among those, and among the others, the ones that were shrunk.
    for (int rank = 0; rank < 4; rank++)
        for (size_t i = 0; i < failures->count && count < MOST_REPRODUCERS; i++) {
            const FailedCheck *failure = &failures->items[i];
            if (failure->leader != i || 2 * !has_news[i] + !failure->has_been_shrunk != rank)
                continue;
            if (!failure->has_been_shrunk && ++unshrunk > MOST_UNSHRUNK_REPRODUCED)
                continue;
            if (state->sweep.parts[failure->part].manner != MANNER_HANG ||
                ++hangs <= MOST_HANGS_REPRODUCED)
                *APPEND(state->arena, state->reproduced, count) = i;
        }
    return count;
}

static void add_inquiry(State *state, size_t index, Inquiries *inquiries)
{
    Outline *outline = &state->outlines[index];
    Inquiry *inquiry = APPEND(state->arena, inquiries->items, inquiries->count);
    *inquiry = (Inquiry){outline->shown, .result = &outline->result};
    for (EACH(const FailedCheck, each, state->failures.items, state->failures.count))
        if (each->leader == index && !equal(each->found.text, outline->shown.text))
            *APPEND(state->arena, inquiry->related.items, inquiry->related.count) = each->found;
}

static void reproduce_findings(State *state, Inquiries *inquiries, Inquiries *hangs)
{
    Inquiries in_company = *inquiries;
    size_t count = choose_reproduced(state);
    if (count)
        state->hunt->stage(
            format(state->arena, "writing %zu reproducer%s", count, count == 1 ? "" : "s"));
    const char **replies =
        pool_map(state->arena, state->sweep.batches.jobs, count, reproduce_finding, state);
    for (size_t i = 0; i < count; i++) {
        const FailedCheck *failure = &state->failures.items[state->reproduced[i]];
        Outline *outline = &state->outlines[state->reproduced[i]];
        if (!replies[i] || !result_decode(state->arena, replies[i] + 1, &outline->result))
            continue;
        outline->shown = *replies[i] == 's' ? failure->shrunk : failure->found;
        if (check_is_interrupted(&state->sweep.batches, outline->shown))
            continue;
        bool is_hang = state->sweep.parts[failure->part].manner == MANNER_HANG;
        if (outline->result.finding.reproducer && *replies[i] != 'c' &&
            (is_hang || inquiries->count < MOST_INQUIRIES))
            add_inquiry(state, state->reproduced[i], is_hang ? hangs : inquiries);
        if (*replies[i] == 'c' && !is_hang && in_company.count < MOST_IN_COMPANY)
            add_inquiry(state, state->reproduced[i], &in_company);
    }
    if (in_company.count)
        state->hunt->stage("looking for the earlier ones that a failure needs");
    find_company(&in_company);
}

static void inquire(const Inquiries *inquiries, bool are_hangs)
{
    // Every other question would wait out each hang again.
    bool has_origins = find_origins(inquiries);
    if (!are_hangs) {
        find_listings(inquiries, !has_origins);
        find_places(inquiries);
    }
    label_reproducers(inquiries);
    if (!are_hangs && inquiries->hunt->generator->tests_the_compiler) {
        inquiries->hunt->stage("looking for what cures them");
        find_cures(inquiries);
    }
}

// Findings that are looked into together share their runs, and so must share their regime.
static void inquire_by_regime(State *state, const Inquiries *all, bool are_hangs)
{
    BatchSetting *setting = &state->sweep.batches.setting;
    Strings regimes = {.arena = state->arena};
    for (EACH(const Inquiry, inquiry, all->items, all->count))
        strings_add_once(&regimes, text_or(inquiry->check.regime, ""));
    for (size_t i = 0; i < regimes.count; i++) {
        Inquiries some = {all->arena, all->hunt, .sweep = all->sweep};
        setting->regime = *regimes.items[i] ? regimes.items[i] : NULL;
        for (EACH(const Inquiry, inquiry, all->items, all->count))
            if (equal(inquiry->check.regime, setting->regime))
                *APPEND(state->arena, some.items, some.count) = *inquiry;
        inquire(&some, are_hangs);
    }
    setting->regime = NULL;
}

static void make_findings(State *state)
{
    const Generator *generator = state->hunt->generator;
    for (size_t i = 0; i < state->failures.count; i++) {
        Check check = state->failures.items[i].shrunk;
        if (state->failures.items[i].leader != i)
            continue;
        state->outlines[i].shown = check;
        state->outlines[i].result.verdict.reason = check_describe(
            generator, state->arena, check, batches_answer(&state->sweep.batches, check)->detail);
    }
    Inquiries inquiries = {state->arena, state->hunt, .sweep = &state->sweep}, hangs = inquiries;
    reproduce_findings(state, &inquiries, &hangs);
    if (inquiries.count || hangs.count)
        state->hunt->stage("tracing them to their origins");
    inquire_by_regime(state, &hangs, true);
    inquire_by_regime(state, &inquiries, false);
}

static void count_members(const State *state, size_t index, Part *part, Finding *finding)
{
    const Generator *generator = state->hunt->generator;
    const FailedChecks *failures = &state->failures;
    finding->original = generator->spell(generator, state->arena, failures->items[index].found);
    for (size_t i = 0; i < failures->count; i++)
        finding->count += failures->items[i].leader == index;
    if (finding->count > 1)
        part->reason = format(state->arena, "%s (%zu %s come down to this)", part->reason,
                              finding->count, generator->noun);
}

static void record_failure(State *state, size_t index)
{
    const FailedCheck *failure = &state->failures.items[index];
    const FailedCheck *leader = &state->failures.items[failure->leader];
    Part part = state->sweep.parts[failure->part];
    Outline outline = {.shown = failure->found};
    Result *result = &outline.result;
    Arena scratch = {0};
    if (state->outlines && leader == failure) {
        outline = state->outlines[index];
        part.reason = result->verdict.reason;
        count_members(state, index, &part, &result->finding);
    } else if (state->outlines) {
        result->explanation.like = state->sweep.parts[leader->part].name;
        if (failure->cured_without)
            part.reason = format(&scratch, "%s; it passes without its %s", part.reason,
                                 failure->cured_without);
    }
    if (state->sweep.advice && leader == failure && part.manner == MANNER_CRASH)
        part.reason = format(&scratch, "%s; %s", part.reason, state->sweep.advice);
    result->name = part.name;
    result->finding.fault = leader->fault;
    itemise(state, &scratch, failure->found, outline.shown, &result->finding);
    result->verdict = result_of_part(state, &scratch, &part).verdict;
    record(state, *result, true);
    arena_free(&scratch);
}

static bool shrink_failures(State *state)
{
    Batches *batches = &state->sweep.batches;
    const Lane *lane = batches->setting.lane;
    Error error;
    batches->setting.lane = &state->uncovered;
    state->hunt->stage("shrinking the failures");
    bool good = triage_failures(&state->sweep, &state->failures, state->hunt->announce, &error);
    batches->setting.lane = lane;
    failures_group(batches, &state->failures);
    if (!good)
        state->hunt->announce(format(state->arena, "shrinking stopped: %s", error.text));
    return good;
}

static Checks find_faults(void *context)
{
    State *state = context;
    if (!state->hunt->shrink || !shrink_failures(state))
        return (Checks){0};
    state->hunt->stage("trying further ones");
    return failures_faults(state->arena, &state->failures, NULL);
}

static void record_failures(State *state)
{
    failures_group(&state->sweep.batches, &state->failures);
    if (state->hunt->shrink && !signals_interrupted()) {
        shrink_failures(state);
        state->outlines = arena_alloc(state->arena, state->failures.count * sizeof(Outline));
        make_findings(state);
    }
    for (size_t i = 0; i < state->failures.count && state->good; i++)
        record_failure(state, i);
}

// A watcher is a part, so that it is compared and excused apart from the holder.
static Result add_watcher(State *state, const char *name, Watch watch)
{
    static const Fate fates[] = {[WATCH_COULD_NOT_TELL] = FATE_UNTOLD,
                                 [WATCH_BREACH] = FATE_FAILED,
                                 [WATCH_CLEAN] = FATE_PASSED};
    Sweep *sweep = &state->sweep;
    Part *part = APPEND(state->arena, sweep->parts, sweep->part_count);
    *part = (Part){format(state->arena, "%s/%s", state->hunt->generator->name, name),
                   fates[watch.sight], .reason = watch.account};
    return result_of_part(state, state->arena, part);
}

static void record_hits(State *state)
{
    Watch watch = sweep_interruption(&state->sweep);
    if (watch.sight == WATCH_NOT_ASKED)
        return;
    Result result = add_watcher(state, "interrupt", watch);
    result.explanation.hits = state->sweep.batches.hits;
    result.explanation.hits_count = state->sweep.batches.hits_count;
    record(state, result, true);
}

static void record_audit(State *state)
{
    Sweep *sweep = &state->sweep;
    Watch watch = sweep_audit(sweep);
    if (watch.sight == WATCH_NOT_ASKED)
        return;
    Result result = add_watcher(state, "audit", watch);
    result.explanation = sweep->batches.audit.explanation;
    if (watch.sight == WATCH_BREACH && state->hunt->shrink)
        find_breach_origins(sweep, &result);
    record(state, result, true);
}

static void announce_lessons(const State *state)
{
    const Sweep *sweep = &state->sweep;
    if (sweep->advice)
        state->hunt->announce(sweep->advice);
    if (sweep->limits.count)
        state->hunt->announce(format(state->arena, "the most that it compiles is %s",
                                     strings_join(state->arena, &sweep->limits, ", ")));
    if (sweep->pioneers.count)
        state->hunt->announce(
            format(state->arena,
                   "%zu %s were kept for reaching new code, %zu of them after the planned ones",
                   sweep->pioneers.count, state->hunt->generator->noun, sweep->late_pioneers));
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
    state->uncovered = *lane;
    state->uncovered.state.coverage = NULL;
    hunt->stage(format(state->arena, "sweeping %s on %s", lane->label, lane->target->name));
    Observation seen = sweep_run(&state->sweep);
    hunt->announce(format(state->arena, "%s, %s: %s, in %.1f s", lane->target->name, lane->label,
                          sweep_totals(&state->sweep), seen.seconds));
    announce_lessons(state);
    state->sweep.batches.setting.lane = &state->uncovered;
    state->sweep.batches.setting.sources = NULL;
    record_audit(state);
    record_hits(state);
    record_failures(state);
    seen.parts = state->sweep.parts;
    seen.part_count = state->sweep.part_count;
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
                               .folder = path_join(arena, journal->folder, "cells/.batches"),
                               .sources = path_join(arena, journal->folder, SOURCES_FOLDER),
                               .keeps_all = hunt->keeps_sources},
                              .jobs = lane->route->boots_guest ? 1 : hunt->jobs},
                             hunt->seconds,
                             .regimes = hunt->regimes,
                             .find_faults = find_faults,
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
        if (failure->part >= state.sweep.planned.count)
            strings_add(extra, state.sweep.parts[failure->part].name);
    if (signals_interrupted())
        return state.good;
    Judgement judgement = judge(arena, &seen, &state.expected);
    for (EACH(const PartVerdict, part, judgement.parts, judgement.part_count))
        if (part->verdict->status == STATUS_BLOCKED)
            record(&state, (Result){part->name, .verdict = *part->verdict}, true);
    record(&state, (Result){state.expected.holder, .verdict = judgement.verdict}, true);
    return state.good;
}
