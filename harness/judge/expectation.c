#include "judge/expectation.h"

#include "results/migrate.h"
#include "suite/keyword.h"
#include "suite/test_suite.h"

#include <string.h>

Expectation expectation_of_bug(const char *why)
{
    return (Expectation){EXCUSE_RUNTIME_BUG, why, .manners = ~MANNER_BIT(MANNER_HANG)};
}

static Expectation of_directive(Arena *arena, const Directive *line, const char *why)
{
    Expectation expectation = expectation_of_bug(why);
    expectation.origin = format(arena, "the %s at line %d", keyword_text(line->kind), line->line);
    expectation.covers_parts = true;
    expectation.pattern = line->fails_with;
    return expectation;
}

static Expectation of_xfail(Arena *arena, const Directive *line, const Strings *features)
{
    const char *why = line->reason ? line->reason : format(arena, "XFAIL at line %d", line->line);
    Expectation expectation = of_directive(arena, line, why);
    expectation.is_certain = xfail_is_certain(line, features);
    if (line->is_emulators_bug)
        expectation.excuse = EXCUSE_EMULATOR_BUG;
    return expectation;
}

static Expectation of_trait(Arena *arena, const Directive *line)
{
    Expectation expectation = of_directive(arena, line, line->text);
    expectation.excuse = EXCUSE_TRAIT;
    expectation.remedy = line->reason;
    // A crash or a failed build is no answer to a trait's question, unless the case says that it is.
    if (!line->fails_with)
        expectation.manners = MANNER_BIT(MANNER_WRONG);
    return expectation;
}

Expectations expectations_of_cell(Arena *arena, const Cell *cell)
{
    const Case *subject = cell->subject;
    const Strings *features = &cell->lane->features;
    const char *file = case_file_name(arena, subject);
    Expectations all = {
        .lane = cell->lane, .holder = file, .part_prefix = format(arena, "%s#", file)};
    Strings listed = test_suite_words(arena, subject->tests, SUITE_EXPECTED_FAILURES, features);
    if (patterns_name(&listed, file)) {
        Expectation *expectation = APPEND(arena, all.items, all.count);
        *expectation = expectation_of_bug("the suite lists it in 'expected-failures'");
        expectation->is_certain = expectation->covers_parts = true;
    }
    const Directive *xfail = case_condition(subject, DIRECTIVE_XFAIL, features);
    if (xfail)
        *APPEND(arena, all.items, all.count) = of_xfail(arena, xfail, features);
    for (EACH(const Directive, line, subject->directives, subject->directive_count))
        if (line->kind == DIRECTIVE_TRAIT)
            *APPEND(arena, all.items, all.count) = of_trait(arena, line);
    return all;
}

// The id of a cause is only for the reader, since it comes from a diagnosis.
Expectation expectation_of_entry(const KnownFailure *entry)
{
    Manner manner = manner_named(entry->manner);
    Expectation expectation = {EXCUSE_KNOWN,
                               entry->reason,
                               .is_certain = true,
                               .manners = manner ? MANNER_BIT(manner) : ~0U,
                               .signals = entry->signal,
                               .step = entry->step,
                               .occurrence = entry->occurrence,
                               .answer = entry->answer,
                               .tests = entry->tests};
    // An entry that `known` wrote for a file is about that file's own ending.
    expectation.covers_parts = !entry->step && manner != MANNER_WRONG;
    if (!entry->signal)
        expectation.signals = migrate_known_signals(entry);
    if (!manner)
        expectation.manners = migrate_known_manners(entry);
    return expectation;
}

bool expectation_of_known(const Lane *lane, const char *name, Expectation *expectation)
{
    const KnownFailure *entry =
        lane ? known_find(&lane->known, name, lane->label, lane->route->name) : NULL;
    if (entry)
        *expectation = expectation_of_entry(entry);
    return entry != NULL;
}

const char *known_step(Arena *arena, const Verdict *failed)
{
    // A RUN line goes by its command, which stays the same when lines are added above it.
    const char *step = failed->step ? failed->step : failed->failure.stage;
    return step ? known_spelling(arena, step) : NULL;
}

static const char *other_manner(Arena *arena, unsigned manners, Manner now)
{
    Strings names = {.arena = arena};
    for (Manner each = MANNER_WRONG; each < MANNER_COUNT; each++)
        if (manners & MANNER_BIT(each))
            strings_add(&names, manner_name(each));
    return format(arena, "its manner was %s and is now %s", strings_join(arena, &names, " or "),
                  manner_name(now));
}

const char *expectation_mismatch(Arena *arena, const Expectation *expectation,
                                 const Verdict *failed)
{
    const Failure *failure = &failed->failure;
    const char *signal = failure->signal ? failure->signal : "none";
    Strings signals = split_words(arena, expectation->signals);
    if (failure->manner && !(expectation->manners & MANNER_BIT(failure->manner)))
        return other_manner(arena, expectation->manners, failure->manner);
    if (signals.count && !strings_have(&signals, signal))
        return format(arena, "its signal was %s and is now %s",
                      strings_join(arena, &signals, " or "), signal);
    const char *step = expectation->step ? known_step(arena, failed) : NULL;
    if (step && !equal(expectation->step, step))
        return format(arena, "it failed at another step, '%s'", expectation->step);
    if (expectation->step_number && expectation->step_number != failure->step_number)
        return "it failed at another step";
    size_t occurrence = failure->occurrence ? failure->occurrence : 1;
    if (expectation->occurrence && expectation->occurrence != occurrence)
        return format(arena, "it failed at occurrence %zu of that step, and now at occurrence %zu",
                      expectation->occurrence, occurrence);
    if (failure->ends_its_file && !expectation->step &&
        expectation->manners == MANNER_BIT(MANNER_WRONG))
        return "its file now stops there";
    if (!answers_agree(expectation->answer, failure->answer))
        return "its wrong values have changed, or its words have";
    bool is_files_own = failure->stage && !failure->ends_its_file;
    if ((failure->tests || is_files_own) && failure->tests < expectation->tests)
        return format(arena, "its file now stops after %zu of the %zu tests that it had",
                      failure->tests, expectation->tests);
    return NULL;
}
