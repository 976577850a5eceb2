// A cell that ran more than once: under ALLOW_RETRIES, and under --repeat.
#include "judge/judge.h"

#include "base/json.h"

// For each name, the part's index.
static json_t *index_parts(const Judgement *judgement)
{
    json_t *places = json_object();
    for (size_t i = 0; i < judgement->part_count; i++)
        json_object_set_new(places, judgement->parts[i].name, json_integer((json_int_t)i));
    return places;
}

static PartVerdict *part_named(const Judgement *judgement, const json_t *places, const char *name)
{
    const json_t *place = json_object_get(places, name);
    return place ? &judgement->parts[json_integer_value(place)] : NULL;
}

bool judge_may_retry(const Judgement *judgement)
{
    bool has_failed = judgement->verdict.status == STATUS_FAIL;
    for (EACH(const PartVerdict, part, judgement->parts, judgement->part_count))
        if (part->verdict->status == STATUS_FAIL)
            has_failed = true;
    return has_failed;
}

static Verdict flaky(Arena *arena, Verdict now, const Verdict *before, int attempts)
{
    now.status = STATUS_FLAKYPASS;
    now.reason = format(arena, "passed on try %d; before that: %s", attempts, before->reason);
    return now;
}

static bool drops_a_failure(const Judgement *before, const Judgement *now)
{
    json_t *places = index_parts(now);
    bool drops = false;
    for (EACH(const PartVerdict, part, before->parts, before->part_count)) {
        const PartVerdict *again = part_named(now, places, part->name);
        if (status_is_red(part->verdict->status) &&
            (!again || again->verdict->status == STATUS_UNSUPPORTED))
            drops = true;
    }
    json_decref(places);
    return drops;
}

Judgement judge_retry(Arena *arena, const Judgement *before, Judgement now)
{
    int attempts = before->verdict.attempts ? before->verdict.attempts + 1 : 2;
    // A try that skips itself, or a part that failed, does not take back the failure before it.
    if (now.verdict.status == STATUS_UNSUPPORTED || drops_a_failure(before, &now))
        now = *before;
    json_t *places = index_parts(before);
    for (EACH(PartVerdict, part, now.parts, now.part_count)) {
        const PartVerdict *earlier = part_named(before, places, part->name);
        if (part->verdict->status != STATUS_PASS || !earlier ||
            !status_is_red(earlier->verdict->status))
            continue;
        Verdict *verdict = arena_alloc(arena, sizeof *verdict);
        *verdict = flaky(arena, *part->verdict, earlier->verdict, attempts);
        part->verdict = verdict;
    }
    json_decref(places);
    if (now.verdict.status == STATUS_PASS)
        now.verdict = flaky(arena, now.verdict, &before->verdict, attempts);
    now.verdict.attempts = attempts;
    now.verdict.seconds += before->verdict.seconds;
    return now;
}

// A known failure that passes now and then has not been mended. Of two failures, the worse manner counts.
static int badness(const Verdict *verdict)
{
    int rank = (int)verdict->status;
    if (verdict->status == STATUS_XPASS && verdict->known)
        rank = STATUS_BUILT;
    if (verdict->status == STATUS_TIMEOUT)
        rank = STATUS_FAIL;
    return rank * 2 * MANNER_COUNT + (verdict->follows_parts ? 0 : MANNER_COUNT) +
           (int)verdict->failure.manner;
}

static bool has_failed(const Verdict *verdict)
{
    return status_blocks(verdict->status) && (verdict->failure.manner || verdict->follows_parts);
}

static void repeat_parts(Arena *arena, Judgement *worst, const Judgement *run)
{
    json_t *places = index_parts(worst);
    PartVerdict *parts = worst->parts;
    for (EACH(const PartVerdict, part, run->parts, run->part_count)) {
        const json_t *place = json_object_get(places, part->name);
        PartVerdict *own =
            place ? &parts[json_integer_value(place)] : APPEND(arena, parts, worst->part_count);
        if (!place || badness(part->verdict) > badness(own->verdict))
            *own = (PartVerdict){part->name, part->verdict, own->failures};
        own->failures += has_failed(part->verdict);
    }
    worst->parts = parts;
    json_decref(places);
}

// The holder was BLOCKED by a known failure that passed in one run, and that failed in another.
static bool is_blocked_by_nothing(const Judgement *worst)
{
    if (worst->verdict.status != STATUS_BLOCKED || worst->charged)
        return false;
    for (EACH(const PartVerdict, part, worst->parts, worst->part_count))
        if (status_is_unexpected(part->verdict->status))
            return false;
    return true;
}

bool judge_repeat(Arena *arena, Judgement *worst, const Judgement *run)
{
    Verdict before = worst->verdict;
    bool is_worse = !before.runs || badness(&run->verdict) > badness(&before);
    repeat_parts(arena, worst, run);
    if (run->charged && !worst->charged && before.status <= STATUS_BLOCKED)
        is_worse = true;
    if (is_worse) {
        worst->verdict = run->verdict;
        worst->charged = run->charged;
    }
    if (is_blocked_by_nothing(worst))
        worst->verdict = (Verdict){STATUS_PASS, .output = run->verdict.output};
    worst->sums_parts = worst->sums_parts || run->sums_parts;
    worst->verdict.runs = before.runs + 1;
    worst->verdict.failures = before.failures + has_failed(&run->verdict);
    worst->verdict.seconds = before.seconds + run->verdict.seconds;
    return is_worse;
}

Verdict judge_rate(Arena *arena, Verdict verdict, size_t failures, size_t runs)
{
    verdict.runs = runs > 1 ? runs : 0;
    verdict.failures = failures;
    if (verdict.runs && failures && verdict.reason)
        verdict.reason = format(arena, "%s; it failed %zu of %zu runs (%.0f%%)", verdict.reason,
                                failures, runs, 100 * (double)failures / (double)runs);
    return verdict;
}
