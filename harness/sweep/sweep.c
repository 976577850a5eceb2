#include "sweep/sweep.h"

#include "base/clock.h"
#include "base/path.h"
#include "base/signals.h"
#include "suite/regime.h"
#include "sweep/events.h"
#include "sweep/limits.h"
#include "sweep/regimes.h"

#include <string.h>

// A sweep in which no more than one check in so many was taken, or compiled, shows next to nothing.
enum { LEAST_SHARE = 5, LEAST_BATCH_TO_HALVE = 100, WHOLE_DIGEST = 2 * DIGEST_HALF };

// A package may leave another stale value in a register on another machine. In an own build, a
// steady value that is not listed may be a new fault.
static bool has_answer(const KnownFault *fault, const Lane *lane, const Answer *answer,
                       const Part *part)
{
    bool is_half_enough =
        !equal(part->answer, answer->digest) || !strings_have(&lane->features, "own-build");
    for (EACH(const char *, listed, fault->answers.items, fault->answers.count))
        if (is_half_enough ? starts_with(answer->digest, *listed) : equal(answer->digest, *listed))
            return true;
    return !fault->answers.count;
}

// The part is expected to fail if known.ini has every symptom.
static void look_up_known(const Sweep *sweep, Arena *scratch, Check check, const Answer *answer,
                          Part *part)
{
    const BatchSetting *setting = &sweep->batches.setting;
    const LanguageFolder *language = setting->generator->language;
    Strings symptoms =
        setting->generator->list_symptoms(setting->generator, scratch, check, answer);
    Strings reasons = {.arena = scratch};
    for (size_t i = 0; i < symptoms.count; i++) {
        const KnownFault *exact = NULL, *near = NULL;
        for (EACH(const KnownFault, fault, language->known, language->known_count)) {
            if (exact || pattern_match(fault->matches, symptoms.items[i], NULL) != MATCH_FOUND)
                continue;
            near = fault;
            exact = has_answer(fault, setting->lane, answer, part) ? fault : NULL;
        }
        if (near && !exact)
            part->reason =
                format(sweep->batches.arena, "%s; known.ini has '%s', but not the answer %s",
                       part->reason, near->reason, answer->digest);
        if (!exact)
            return;
        strings_add_once(&reasons, exact->reason);
        if (part->excuse != EXCUSE_RUNTIME_BUG)
            part->excuse = exact->excuse;
    }
    part->expected = strings_join(sweep->batches.arena, &reasons, "; ");
}

static void describe_failure(const Sweep *sweep, Check check, const Answer *answer, Part *part)
{
    static const Manner manners[] = {[CHECK_WRONG] = MANNER_WRONG,
                                     [CHECK_CRASHED] = MANNER_CRASH,
                                     [CHECK_HUNG] = MANNER_HANG,
                                     [CHECK_THREW] = MANNER_WRONG,
                                     [CHECK_NOT_BUILT] = MANNER_BUILD};
    const Generator *generator = sweep->batches.setting.generator;
    Arena *arena = sweep->batches.arena, scratch = {0};
    part->fate = FATE_FAILED;
    part->manner = manners[answer->kind];
    part->signal = answer->signal;
    part->reason = copy(arena, check_describe(generator, &scratch, check, answer->detail));
    arena_free(&scratch);
}

static bool may_be_garbage(const Answer *answer)
{
    return answer && (answer->kind == CHECK_WRONG || answer->kind == CHECK_THREW);
}

// The parts of the lot are the last so far.
static size_t part_index(const Sweep *sweep, size_t place)
{
    return sweep->part_count - sweep->lot->checks.count + place;
}

// A failed part's answer is the first `digits` of its digest.
static void settle(Sweep *sweep, size_t place, const Answer *answer, size_t digits)
{
    Check check = sweep->lot->checks.items[place];
    Part *part = &sweep->parts[part_index(sweep, place)];
    Arena scratch = {0};
    if (answer->digest && digits)
        part->answer = copy_bytes(sweep->batches.arena, answer->digest, digits);
    if (sweep->is_for_matrix && answer_is_failure(*answer))
        look_up_known(sweep, &scratch, check, answer, part);
    arena_free(&scratch);
    if (sweep->on_part)
        sweep->on_part(sweep->context, part_index(sweep, place), check, true);
}

static void take_answer(void *context, size_t place, const Answer *answer)
{
    Sweep *sweep = context;
    Check check = sweep->lot->checks.items[place];
    Part *part = &sweep->parts[part_index(sweep, place)];
    if (!answer || answer->kind == CHECK_NOT_REACHED || part->fate != FATE_UNREACHED)
        return;
    part->fate = answer->kind == CHECK_HOLDS ? FATE_PASSED : FATE_SKIPPED;
    part->reason = answer->detail;
    if (answer_is_failure(*answer))
        describe_failure(sweep, check, answer, part);
    if (answer->is_pioneer && !answer_is_failure(*answer))
        *APPEND(sweep->batches.arena, sweep->pioneers.items, sweep->pioneers.count) =
            check_copy(sweep->batches.arena, check);
    sweep->ran++;
    sweep->values += answer->values;
    sweep->failed += answer_is_failure(*answer);
    sweep->refused += answer->kind == CHECK_REFUSED;
    sweep->interpreted += answer->is_interpreted && !answer_is_failure(*answer);
    if (!may_be_garbage(answer))
        settle(sweep, place, answer, WHOLE_DIGEST);
    else if (sweep->on_part)
        sweep->on_part(sweep->context, part_index(sweep, place), check, false);
}

// Without a second answer, it is not known whether the values are steady.
static size_t steady_digits(const Answer *answer, const Answer *again)
{
    if (!again || again->kind == CHECK_NOT_REACHED)
        return DIGEST_HALF;
    if (!again->digest || strncmp(again->digest, answer->digest, DIGEST_HALF) != 0)
        return 0;
    return equal(again->digest, answer->digest) ? WHOLE_DIGEST : DIGEST_HALF;
}

// An address, or what another check left in a register, differs in a process that has other checks
// and another folder.
static void confirm(Sweep *sweep)
{
    const Batches *first = &sweep->batches;
    const Checks *checks = &sweep->lot->checks;
    Arena scratch = {0};
    Batches second = {&scratch, first->setting, .jobs = first->jobs};
    second.setting.folder = path_join(&scratch, first->setting.folder, "again-with-a-longer-path");
    Checks wrong = {0};
    for (size_t i = checks->count; i--;) {
        Check check = checks->items[i];
        check.family = 0;
        if (may_be_garbage(batches_answer(first, check)))
            *APPEND(&scratch, wrong.items, wrong.count) = check;
    }
    // They are in reverse order, so the first ones are at the end.
    size_t limit = first->setting.generator->most_confirmed;
    if (limit && !sweep->is_for_matrix && wrong.count > limit)
        wrong = (Checks){wrong.items + wrong.count - limit, limit};
    size_t size = wrong.count < LEAST_BATCH_TO_HALVE ? wrong.count : (wrong.count + 1) / 2;
    size_t most = first->setting.generator->batch_size;
    // A check that is not run again has failed all the same.
    if (!first->is_stuck && !signals_interrupted())
        batches_run(&second, &wrong, size < most ? size : most, &(Error){0});
    for (size_t i = 0; i < checks->count; i++) {
        const Answer *answer = batches_answer(first, checks->items[i]);
        if (may_be_garbage(answer))
            settle(sweep, i, answer,
                   steady_digits(answer, batches_answer(&second, checks->items[i])));
    }
    batches_end(&second);
    arena_free(&scratch);
}

bool sweep_run_lot(Sweep *sweep, const Lot *lot, Error *error)
{
    Batches *batches = &sweep->batches;
    for (size_t i = 0; i < lot->names.count; i++)
        *APPEND(batches->arena, sweep->parts, sweep->part_count) =
            (Part){copy(batches->arena, lot->names.items[i]), .fate = FATE_UNREACHED};
    sweep->lot = lot;
    batches->on_answer = take_answer;
    batches->context = sweep;
    bool good = batches_run(batches, &lot->checks, batches->setting.generator->batch_size, error);
    // A check that comes twice is run once.
    for (size_t i = 0; i < lot->checks.count; i++)
        take_answer(sweep, i, batches_answer(batches, lot->checks.items[i]));
    confirm(sweep);
    batches->on_answer = NULL;
    sweep->lot = NULL;
    return good;
}

static Watch watch_for(const char *doubt)
{
    return (Watch){doubt ? WATCH_COULD_NOT_TELL : WATCH_CLEAN, doubt};
}

// One that --regime names, and under which no check showed anything; or NULL.
static const char *find_idle_regime(const Sweep *sweep)
{
    Arena *arena = sweep->batches.arena;
    Regimes regimes = regimes_of(arena, &sweep->batches.setting.lane->settings);
    for (EACH(const Regime, regime, regimes.items, regimes.count)) {
        const char *ending = format(arena, "%c%s", REGIME_MARK, regime->name);
        bool is_idle = strings_have(&sweep->regimes, regime->name);
        for (EACH(const Part, part, sweep->parts, sweep->part_count))
            if (part->fate != FATE_SKIPPED && ends_with(part->name, ending))
                is_idle = false;
        if (is_idle)
            return regime->name;
    }
    return NULL;
}

// NULL if all that was asked for is accounted for.
static const char *find_gap(const Sweep *sweep, const Strings *empty)
{
    Arena *arena = sweep->batches.arena;
    const char *noun = sweep->batches.setting.generator->noun;
    if (sweep->batches.doubt)
        return sweep->batches.doubt;
    if (sweep->ran < sweep->part_count)
        return format(
            arena, "%zu of %zu %s were not run, as too many before them failed to start or to end",
            sweep->part_count - sweep->ran, sweep->part_count, noun);
    if (empty->count && !sweep->is_for_matrix)
        return format(arena, "there are no %s of the kind %s for this language and count", noun,
                      strings_join(arena, empty, " or "));
    if (!sweep->ran)
        return format(arena, "the language gave no %s", noun);
    if ((sweep->ran - sweep->refused) * LEAST_SHARE <= sweep->ran)
        return format(arena, "the runtime refused %zu of %zu %s", sweep->refused, sweep->ran, noun);
    const char *idle = find_idle_regime(sweep);
    return idle ? format(arena, "under the regime %s, the runtime compiled none of the %s", idle,
                         noun)
                : NULL;
}

static Watch watch_compiler(const Sweep *sweep)
{
    const Generator *generator = sweep->batches.setting.generator;
    size_t right = sweep->ran - sweep->refused - sweep->failed;
    if (language_flag(generator->language, "language", "interpreted"))
        return (Watch){.sight = WATCH_NOT_ASKED};
    if (!right || (right - sweep->interpreted) * LEAST_SHARE > right)
        return watch_for(NULL);
    return watch_for(format(sweep->batches.arena,
                            "%zu of the %zu %s that were right stayed in the interpreter; where "
                            "nothing is to be compiled, set 'interpreted' in language.ini",
                            sweep->interpreted, right, generator->noun));
}

static bool run_further(Sweep *sweep, double end, Error *error)
{
    const Batches *batches = &sweep->batches;
    const Generator *generator = batches->setting.generator;
    Further further = {.count = batches->jobs * 2 * RANDOM_FAMILY};
    size_t planned_pioneers = sweep->pioneers.count;
    bool good = true;
    if (sweep->find_faults && generator->steer && !batches->is_stuck && clock_now() < end)
        further.faults = sweep->find_faults(sweep->context);
    // The time that the findings took must not leave a sweep with no further checks at all.
    for (bool is_due = further.faults.count;
         good && !batches->is_stuck && (is_due || clock_now() < end); is_due = false) {
        Arena arena = {0};
        further.kept = sweep->pioneers;
        Lot lot = generator->make_lot(generator, &arena, &further);
        good = sweep_run_lot(sweep, &lot, error);
        further.done += further.count;
        arena_free(&arena);
    }
    sweep->late_pioneers = sweep->pioneers.count - planned_pioneers;
    return good;
}

Observation sweep_run(Sweep *sweep)
{
    Batches *batches = &sweep->batches;
    const Generator *generator = batches->setting.generator;
    double start = clock_now();
    Error error;
    batches->setting.finds_pioneers = sweep->seconds > 0;
    Lot planned = generator->make_lot(generator, batches->arena, NULL);
    sweep->limits = lot_fit_to_limits(batches, &planned);
    if (sweep_is_interrupted(sweep))
        lot_take_for_events(sweep, &planned);
    else if (!sweep->is_for_matrix)
        lot_add_regimes(batches, &sweep->regimes, &planned);
    batches->counts_hits = true;
    bool good = sweep_run_lot(sweep, &planned, &error);
    sweep->planned = planned.checks;
    batches->counts_hits = false;
    if (generator->advise)
        sweep->advice = generator->advise(generator, planned.checks, sweep->parts);
    if (good && sweep->seconds > 0)
        good = run_further(sweep, start + sweep->seconds, &error);
    Observation seen = {FATE_PASSED, .seconds = clock_now() - start, .parts = sweep->parts,
                        .part_count = sweep->part_count};
    seen.watches[WATCHER_PROTOCOL] =
        watch_for(good ? find_gap(sweep, &planned.empty) : copy(batches->arena, error.text));
    seen.watches[WATCHER_COMPILED] = watch_compiler(sweep);
    if (sweep->is_for_matrix && !sweep->part_count && planned.empty.count &&
        !strings_have(&planned.empty, RANDOM_KIND))
        return (Observation){FATE_SKIPPED, .reason = "the language has no operation of this kind"};
    return seen;
}

Watch sweep_audit(const Sweep *sweep)
{
    const Batches *batches = &sweep->batches;
    const Verdict *verdict = &batches->audit.verdict;
    if (!batch_is_audited(&batches->setting))
        return (Watch){.sight = WATCH_NOT_ASKED};
    if (batches->audit.name)
        return (Watch){status_is_red(verdict->status) ? WATCH_BREACH : WATCH_COULD_NOT_TELL,
                       verdict->reason};
    return watch_for(sweep->ran && sweep->ran == sweep->part_count
                         ? NULL
                         : "the audit did not see all that was planned run");
}

const char *sweep_totals(const Sweep *sweep)
{
    const Generator *generator = sweep->batches.setting.generator;
    Text line = {.arena = sweep->batches.arena};
    if (generator->itemise)
        text_format(&line, "%zu checks in %zu %s, of which ", sweep->values, sweep->ran,
                    generator->noun);
    else
        text_format(&line, "%zu checks, of which ", sweep->ran);
    if (sweep->refused)
        text_format(&line, "%zu were refused and ", sweep->refused);
    if (sweep->interpreted && !language_flag(generator->language, "language", "interpreted"))
        text_format(&line, "%zu stayed in the interpreter and ", sweep->interpreted);
    text_format(&line, "%zu failed", sweep->failed);
    return line.bytes;
}
