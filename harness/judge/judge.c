#include "judge/judge.h"

#include "base/pattern.h"
#include "results/migrate.h"

#include <string.h>

// From here on, an exit status is the shell's word for a program that it could not run, or Perl's
// for one that died.
enum { LEAST_FATAL_STATUS = 126 };

typedef struct {
    Arena *arena;
    const Observation *seen;
    const Expectations *expected;
    Expectation *holders; // all of the holder's expectations
    size_t holder_count;
    const Verdict *covered; // of the first part that one of those excuses; or NULL
} Court;

Verdict judge_skipped(const char *reason, Excuse excuse)
{
    return (Verdict){STATUS_UNSUPPORTED, reason, .excuse = excuse};
}

Verdict judge_untold(const char *reason)
{
    return (Verdict){STATUS_UNRESOLVED, .reason = reason ? reason : "nothing is known of it"};
}

static Verdict failed(const char *reason, Failure failure)
{
    return (Verdict){failure.manner == MANNER_HANG ? STATUS_TIMEOUT : STATUS_FAIL, reason,
                     .failure = failure};
}

static Verdict passed(Arena *arena, const Expectation *expectations, size_t count)
{
    for (EACH(const Expectation, each, expectations, count)) {
        if (!each->is_certain)
            continue;
        if (each->excuse == EXCUSE_KNOWN)
            return (Verdict){
                STATUS_XPASS,
                "passed, but is a known failure; `bringup known` takes it off the list",
                .known = true};
        return (Verdict){STATUS_XPASS,
                         .reason =
                             format(arena, "passed, but was expected to fail: %s", each->because)};
    }
    return (Verdict){.status = STATUS_PASS};
}

static Verdict expected_failure(Arena *arena, Verdict verdict, const Expectation *expectation)
{
    verdict.status = STATUS_XFAIL;
    verdict.excuse = expectation->excuse;
    verdict.because = expectation->because;
    verdict.remedy = expectation->remedy;
    verdict.known = expectation->excuse == EXCUSE_KNOWN;
    if (!equal(verdict.reason, verdict.because))
        verdict.reason = format(arena, "%s: %s%s", verdict.reason, verdict.known ? "known: " : "",
                                verdict.because);
    if (verdict.remedy)
        verdict.reason = format(arena, "%s; %s", verdict.reason, verdict.remedy);
    return verdict;
}

// The failure in the light of the first expectation that it fits. If it fits none, its reason says why.
static Verdict excuse(Arena *arena, Verdict verdict, const Expectation *expectations, size_t count)
{
    const char *remarks = "";
    for (EACH(const Expectation, each, expectations, count)) {
        const char *mismatch = expectation_mismatch(arena, each, &verdict);
        if (mismatch && each->excuse == EXCUSE_KNOWN)
            remarks = format(arena, "%s; it is a known failure, but %s", remarks, mismatch);
        if (mismatch)
            continue;
        Match match = MATCH_FOUND;
        if (each->pattern)
            match = pattern_search(each->pattern, WORDS(verdict.reason, verdict.output));
        if (match == MATCH_FOUND)
            return expected_failure(arena, verdict, each);
        if (match == MATCH_UNFINISHED) {
            verdict.status = STATUS_UNRESOLVED;
            verdict.reason = format(arena,
                                    "%s; the FAILS-WITH: of %s ran out of time or memory on this "
                                    "output; make /%s/ simpler",
                                    verdict.reason, each->origin, each->pattern);
            return verdict;
        }
        if (each->excuse != EXCUSE_TRAIT)
            remarks =
                format(arena, "%s; it was expected to fail with /%s/", remarks, each->pattern);
    }
    if (*remarks)
        verdict.reason = format(arena, "%s%s", verdict.reason, remarks);
    return verdict;
}

// A hard error, and a breach that a watcher saw, are not what a case's own XFAIL is about.
static Verdict excuse_if_listed(const Court *court, Verdict verdict)
{
    Expectation known;
    bool is_listed = expectation_of_known(court->expected->lane, court->expected->holder, &known);
    return excuse(court->arena, verdict, &known, is_listed);
}

static const char *cell_name(const Court *court, const char *part)
{
    return format(court->arena, "%s%s", court->expected->part_prefix, part);
}

static bool known_of_part(const Court *court, const Part *part, Expectation *known)
{
    const Lane *lane = court->expected->lane;
    return lane && lane->known.count &&
           expectation_of_known(lane, cell_name(court, part->name), known);
}

static const Verdict *kept(Arena *arena, Verdict verdict)
{
    return memcpy(arena_alloc(arena, sizeof verdict), &verdict, sizeof verdict);
}

static Verdict excuse_part(Court *court, const Part *part, Verdict verdict)
{
    Arena *arena = court->arena;
    Expectation own;
    if (part->expected) {
        own = expectation_of_bug(part->expected);
        own.manners = ~0U;
        if (part->excuse)
            own.excuse = part->excuse;
        return expected_failure(arena, verdict, &own);
    }
    if (known_of_part(court, part, &own))
        return excuse(arena, verdict, &own, 1);
    for (EACH(const Expectation, each, court->holders, court->holder_count)) {
        Expectation wide = *each;
        if (court->seen->sums_parts && each->manners & MANNER_BIT(MANNER_WRONG) &&
            migrate_known_covers_sweep(each->step, court->seen->step))
            wide = (Expectation){each->excuse, each->because, .covers_parts = true, .manners = ~0U};
        if (!wide.covers_parts)
            continue;
        Verdict excused = excuse(arena, verdict, &wide, 1);
        if (status_is_red(excused.status))
            continue;
        if (!court->covered)
            court->covered = kept(arena, excused);
        return excused;
    }
    return verdict;
}

// Of a holder that ended badly and cannot show that it got to its end, how far it got.
static size_t tests_reached(const Observation *seen)
{
    return seen->has_no_end_mark && seen->fate == FATE_FAILED ? seen->part_count : 0;
}

static const Verdict *judge_part(Court *court, const Part *part, const Verdict *unreached)
{
    static const Verdict pass = {.status = STATUS_PASS};
    Arena *arena = court->arena;
    Expectation known;
    switch (part->fate) {
    case FATE_PASSED:
        return known_of_part(court, part, &known) ? kept(arena, passed(arena, &known, 1)) : &pass;
    case FATE_FAILED: {
        Verdict verdict =
            failed(part->reason ? part->reason : "it failed",
                   (Failure){part->manner ? part->manner : MANNER_WRONG, part->signal,
                             .answer = part->answer, .tests = tests_reached(court->seen)});
        verdict.output = part->output;
        return kept(arena, excuse_part(court, part, verdict));
    }
    case FATE_SKIPPED:
        return kept(arena, judge_skipped(part->reason, EXCUSE_NOT_APPLICABLE));
    case FATE_UNREACHED:
        return unreached;
    default:
        return kept(arena, judge_untold(part->reason));
    }
}

// A driver exits with a status other than 0 to say that tests failed, which is no further failure.
static bool parts_explain_exit(const Observation *seen)
{
    size_t failures = 0;
    for (EACH(const Part, part, seen->parts, seen->part_count))
        if (part->fate == FATE_FAILED && (!part->expected || seen->sums_parts))
            failures++;
    if (!failures || seen->failure.manner != MANNER_WRONG || !seen->exit_status)
        return false;
    return seen->exit_status < LEAST_FATAL_STATUS || (size_t)seen->exit_status == failures;
}

// An ending that is charged to no part came after this many.
static size_t tests_before_ending(const Observation *seen)
{
    return seen->in_flight ? tests_reached(seen) : seen->part_count;
}

// How the holder's own steps failed, or a PASS if they did not. No expectation has been applied.
static Verdict own_ending(const Court *court)
{
    const Observation *seen = court->seen;
    const Watch *protocol = &seen->watches[WATCHER_PROTOCOL];
    bool is_breach = protocol->sight == WATCH_BREACH;
    if (seen->fate == FATE_PASSED && is_breach)
        return failed(protocol->account, (Failure){MANNER_WRONG, .stage = "its tests do not add up",
                                                   .tests = tests_before_ending(seen)});
    if (seen->fate == FATE_PASSED || (!is_breach && parts_explain_exit(seen)))
        return (Verdict){.status = STATUS_PASS};
    Verdict verdict = failed(seen->reason, seen->failure);
    verdict.step = seen->step;
    verdict.failure.tests = tests_before_ending(seen);
    // After a crash or a hang, what is missing from the output is no news.
    if (is_breach && seen->failure.manner == MANNER_WRONG)
        verdict.reason = format(court->arena, "%s: %s", verdict.reason, protocol->account);
    return verdict;
}

// What the watchers make of steps that ended well.
static Verdict watched_ending(const Court *court)
{
    static const char *const stages[WATCHER_COUNT] = {[WATCHER_AUDIT] = AUDIT_STAGE,
                                                      [WATCHER_COMPILED] =
                                                          "too little was compiled",
                                                      [WATCHER_INTERRUPT] = INTERRUPT_STAGE};
    const Observation *seen = court->seen;
    for (Watcher each = 0; each < WATCHER_COUNT; each++)
        if (seen->watches[each].sight == WATCH_BREACH)
            return excuse_if_listed(court, failed(seen->watches[each].account,
                                                  (Failure){MANNER_WRONG, .stage = stages[each]}));
    for (Watcher each = 0; each < WATCHER_COUNT; each++)
        if (seen->watches[each].sight == WATCH_COULD_NOT_TELL) {
            Verdict verdict = judge_untold(seen->watches[each].account);
            verdict.failure.stage = each == WATCHER_INTERRUPT ? INTERRUPT_STAGE : NULL;
            return verdict;
        }
    for (EACH(const Part, part, seen->parts, seen->part_count))
        if (part->fate == FATE_UNREACHED || part->fate == FATE_UNTOLD)
            return judge_untold(
                format(court->arena, "%s has no result", cell_name(court, part->name)));
    return (Verdict){.status = STATUS_PASS};
}

static void judge_parts(Court *court, const Verdict *own, Judgement *judgement)
{
    Arena *arena = court->arena;
    const Observation *seen = court->seen;
    const Part *charged = status_is_red(own->status) ? seen->in_flight : NULL;
    Verdict unreached = {STATUS_BLOCKED, .rung = court->expected->holder};
    if (charged)
        unreached.rung = cell_name(court, charged->name);
    unreached.reason = format(arena, "it was not reached, since %s %s", unreached.rung,
                              charged ? "failed" : "ended early");
    const Verdict *shared = kept(arena, unreached);
    judgement->parts = arena_alloc(arena, (seen->part_count + 1) * sizeof(PartVerdict));
    for (EACH(const Part, part, seen->parts, seen->part_count)) {
        const Verdict *verdict;
        if (part == charged) {
            Verdict ending = *own;
            ending.failure.ends_its_file = true;
            verdict = judgement->charged = kept(arena, excuse_part(court, part, ending));
        } else {
            verdict = judge_part(court, part, shared);
        }
        judgement->parts[judgement->part_count++] =
            (PartVerdict){part->name, verdict, .failures = 0};
    }
}

// A sweep's cell says what is wrong with its programs: the first fault, or all the known ones.
static Verdict summed(const Court *court, const Judgement *judgement, const PartVerdict *first)
{
    Arena *arena = court->arena;
    Strings reasons = {.arena = arena};
    for (EACH(const PartVerdict, part, judgement->parts, judgement->part_count)) {
        if (part->verdict->status != STATUS_XFAIL)
            continue;
        // Each part in the known failures has a reason of its own, and one stands for them all.
        bool leads = !first || (first->verdict->status == STATUS_XFAIL && !first->verdict->known &&
                                part->verdict->known);
        if (leads || !part->verdict->known)
            strings_add_once(&reasons, part->verdict->because);
        if (leads)
            first = part;
    }
    if (!first)
        return (Verdict){.status = STATUS_PASS};
    const Verdict *worst = first->verdict;
    Verdict verdict = {worst->status == STATUS_TIMEOUT ? STATUS_FAIL : worst->status,
                       worst->reason,
                       .excuse = worst->excuse,
                       .known = worst->known,
                       .rung = cell_name(court, first->name),
                       .follows_parts = true};
    if (worst->status == STATUS_XFAIL)
        verdict.reason = verdict.because = strings_join(arena, &reasons, "; ");
    if (worst->status != STATUS_XPASS)
        verdict.failure = (Failure){MANNER_WRONG, .stage = "a part of it failed"};
    return verdict;
}

// What is left to say of a holder that has no failure of its own.
static Verdict following_parts(const Court *court, const Judgement *judgement)
{
    Arena *arena = court->arena;
    const PartVerdict *first = NULL;
    size_t count = 0;
    for (EACH(const PartVerdict, part, judgement->parts, judgement->part_count)) {
        Status status = part->verdict->status;
        if (status == STATUS_UNRESOLVED)
            return judge_untold(part->verdict->reason);
        if (status_is_unexpected(status))
            count++;
        if (!first && status_is_unexpected(status))
            first = part;
        if (first && first->verdict->status == STATUS_XPASS && status_is_red(status))
            first = part;
    }
    if (judgement->sums_parts)
        return summed(court, judgement, first);
    if (!first && court->covered) {
        Verdict verdict = *court->covered;
        verdict.follows_parts = true;
        return verdict;
    }
    Verdict verdict = {STATUS_BLOCKED, .follows_parts = true};
    if (judgement->charged) {
        verdict.rung = cell_name(court, court->seen->in_flight->name);
        verdict.reason = format(arena, "it stopped at %s", verdict.rung);
    } else if (first) {
        verdict.rung = cell_name(court, first->name);
        verdict.reason = format(arena, "%zu of its %zu tests failed, first %s", count,
                                judgement->part_count, verdict.rung);
    } else {
        return (Verdict){.status = STATUS_PASS};
    }
    return verdict;
}

static bool skipped_every_part(const Observation *seen)
{
    for (EACH(const Part, part, seen->parts, seen->part_count))
        if (part->fate != FATE_SKIPPED)
            return false;
    return seen->part_count > 0;
}

static Verdict judge_holder(Court *court, Judgement *judgement)
{
    const Observation *seen = court->seen;
    Verdict own = own_ending(court);
    own.output = seen->output;
    judge_parts(court, &own, judgement);
    if (judgement->charged)
        return following_parts(court, judgement);
    if (own.status != STATUS_PASS && seen->is_hard_error)
        return excuse_if_listed(court, own);
    if (own.status != STATUS_PASS)
        return excuse(court->arena, own, court->holders, court->holder_count);
    Verdict watched = watched_ending(court), following = following_parts(court, judgement);
    bool hides_red = status_is_red(following.status) && !status_is_red(watched.status);
    if (watched.status != STATUS_PASS && !hides_red)
        return watched;
    if (following.status != STATUS_PASS)
        return following;
    if (skipped_every_part(seen))
        return judge_skipped("every test in it was skipped", EXCUSE_NOT_APPLICABLE);
    return passed(court->arena, court->holders, court->holder_count);
}

static void gather_expectations(Court *court)
{
    Arena *arena = court->arena;
    const Expectations *expected = court->expected;
    Expectation known;
    if (court->seen->expected)
        *APPEND(arena, court->holders, court->holder_count) =
            expectation_of_bug(court->seen->expected);
    for (EACH(const Expectation, each, expected->items, expected->count))
        *APPEND(arena, court->holders, court->holder_count) = *each;
    if (expectation_of_known(expected->lane, expected->holder, &known))
        *APPEND(arena, court->holders, court->holder_count) = known;
}

Judgement judge(Arena *arena, const Observation *seen, const Expectations *expected)
{
    Court court = {arena, seen, expected, .holders = NULL};
    Judgement judgement = {.sums_parts = seen->sums_parts};
    const Watch *leaks = &seen->watches[WATCHER_LEAKS];
    const Watch *audit = &seen->watches[WATCHER_AUDIT];
    const Watch *events = &seen->watches[WATCHER_INTERRUPT];
    gather_expectations(&court);
    // A program that used this machine's files has shown nothing of the target, good or bad.
    if (leaks->sight == WATCH_BREACH)
        judgement.verdict = judge_untold(leaks->account);
    else if (seen->fate == FATE_PASSED || seen->fate == FATE_FAILED)
        judgement.verdict = judge_holder(&court, &judgement);
    else if (seen->fate == FATE_SKIPPED)
        judgement.verdict = judge_skipped(seen->reason, seen->excuse);
    else if (seen->fate == FATE_BUILT && audit->sight == WATCH_COULD_NOT_TELL)
        judgement.verdict = judge_untold(audit->account);
    else if (seen->fate == FATE_BUILT && events->sight == WATCH_COULD_NOT_TELL)
        judgement.verdict = judge_untold(events->account);
    else if (seen->fate == FATE_BUILT)
        judgement.verdict = (Verdict){STATUS_BUILT, .reason = seen->reason};
    else
        judgement.verdict = judge_untold(seen->reason);
    judgement.verdict.output = seen->output;
    judgement.verdict.seconds = seen->seconds;
    return judgement;
}

Judgement judge_one_part(Arena *arena, const Judgement *whole, const char *name)
{
    const Verdict *holder = &whole->verdict;
    // These doubt all that the file's tests showed.
    bool is_watched =
        equal(holder->failure.stage, AUDIT_STAGE) || equal(holder->failure.stage, INTERRUPT_STAGE);
    bool is_in_doubt =
        holder->status == STATUS_UNRESOLVED || (status_is_red(holder->status) && is_watched);
    Verdict verdict = *holder;
    bool skipped_its_parts = whole->part_count && holder->status == STATUS_UNSUPPORTED;
    if (status_ran_well(holder->status) || holder->follows_parts || skipped_its_parts)
        verdict = judge_untold(
            format(arena, "the file has no test '%s'; run it whole to see their names", name));
    for (EACH(const PartVerdict, part, whole->parts, whole->part_count)) {
        if (!equal(part->name, name) || (is_in_doubt && !status_is_red(part->verdict->status)))
            continue;
        verdict = *part->verdict;
        // Alone, it has no other cell to be blocked by.
        if (verdict.status == STATUS_BLOCKED)
            verdict = judge_untold(verdict.reason);
    }
    verdict.seconds = holder->seconds;
    if (!verdict.output)
        verdict.output = holder->output;
    return (Judgement){.verdict = verdict};
}

// A failure below outranks trouble, and trouble outranks a missing feature.
int judge_need_weight(Status status)
{
    if (status_blocks(status))
        return 3;
    if (status == STATUS_UNRESOLVED)
        return 2;
    return status == STATUS_UNSUPPORTED ? 1 : 0;
}

Verdict judge_held_back(Arena *arena, Verdict needed, const char *rung_name, Verdict rung)
{
    const char *reason = format(arena, "needs %s, which is %s: %s", rung_name,
                                status_name(rung.status), rung.reason);
    Verdict verdict = {STATUS_BLOCKED, .reason = reason};
    if (needed.status == STATUS_UNSUPPORTED)
        verdict = judge_skipped(reason, needed.excuse);
    else if (needed.status == STATUS_UNRESOLVED)
        verdict = judge_untold(reason);
    verdict.rung = rung_name;
    return verdict;
}
