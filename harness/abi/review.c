#include "abi/abi.h"
#include "base/pattern.h"
#include "sweep/batches.h"

enum { MOST_LINES = 200 };

typedef struct {
    Strings lines, reasons; // of the failures that are not known, and of those that are
    size_t held, refused, failed;
} Tally;

// "callback d f {dd}: a1.m0: expected 5001.1, received 0": what known.ini is matched against.
static void count_failure(Arena *arena, const Generator *generator, Check check,
                          const Answer *answer, Tally *tally)
{
    const AbiLanguage *language = abi_language(generator);
    const char *line = format(arena, "%s %s: %s", direction_name((Direction)check.kind), check.text,
                              answer->detail);
    tally->failed++;
    for (EACH(const KnownMistake, known, language->known, language->known_count))
        if (pattern_search(known->matches, WORDS(line)) == MATCH_FOUND) {
            strings_add_once(&tally->reasons, known->reason);
            return;
        }
    strings_add(&tally->lines, format(arena, "%s [%s %s]",
                                      generator->describe(generator, arena, check, answer->detail),
                                      direction_name((Direction)check.kind), check.text));
}

static Review conclude(Arena *arena, const Lane *lane, const Tally *tally)
{
    Text report = {.arena = arena};
    Review review = {0};
    text_format(&report, "%zu checks held, %zu were refused and %zu failed\n", tally->held,
                tally->refused, tally->failed);
    if (abi_limits(arena, lane))
        text_format(&report, "%s\n", abi_limits(arena, lane));
    for (size_t i = 0; i < tally->lines.count && i < MOST_LINES; i++)
        text_format(&report, "%s\n", tally->lines.items[i]);
    if (tally->failed)
        text_format(&report, "For reproducers, give this run's flags to: bringup abi -t %s -r %s\n",
                    lane->target->name, lane->label);
    review.report = report.bytes;
    if (tally->lines.count)
        review.wrong = tally->lines.items[0];
    if (tally->reasons.count)
        review.known = strings_join(arena, &tally->reasons, "; ");
    if (!tally->held)
        review.unsupported = "the runtime refused every call";
    return review;
}

static bool run_and_review(Batches *batches, Review *review, Error *error)
{
    Arena *arena = batches->arena;
    Tally tally = {{.arena = arena}, .reasons.arena = arena};
    Checks checks = abi_checks(arena, batches->generator).checks;
    if (!batches_run(batches, &checks, error))
        return false;
    for (EACH(const Check, check, checks.items, checks.count)) {
        const Answer *answer = batches_answer(batches, *check);
        if (answer->kind == CHECK_HOLDS)
            tally.held++;
        else if (answer->kind == CHECK_REFUSED)
            tally.refused++;
        else
            count_failure(arena, batches->generator, *check, answer, &tally);
    }
    *review = conclude(arena, batches->lane, &tally);
    if (!review->wrong)
        review->wrong = batches->breach.verdict.reason;
    return true;
}

bool abi_review(Arena *arena, const Lane *lane, const char *folder, Review *review, Error *error)
{
    Generator generator;
    Batches batches = {arena, lane, &generator, folder, .jobs = 1};
    AbiRequest request = {.count = signatures_systematic_count(arena), .native_flags = ""};
    bool good = abi_generator(arena, lane, request, &generator, error);
    // The cell has one CPU, so more batches would only start the runtime more often.
    generator.batch_size = 1000;
    if (good)
        good = run_and_review(&batches, review, error);
    batches_end(&batches);
    abi_release(&generator);
    return good;
}
