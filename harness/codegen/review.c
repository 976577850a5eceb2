#include "codegen/review.h"

#include "base/pattern.h"
#include "codegen/fault.h"
#include "codegen/judge.h"
#include "sweep/batches.h"

enum { MOST_LINES = 12 };

typedef struct {
    Arena *arena;
    const Generator *generator;
    Strings faults, lines; // side by side: those that are not known
    Strings reasons;       // of those that are
    size_t values, compiled, not_compiled, failed;
} Reviewer;

// A line for each wrong value, or else one for how it ended.
static Strings symptoms_of(const Reviewer *reviewer, const Program *program, const Answer *answer)
{
    Arena *arena = reviewer->arena;
    const Language *language = codegen_language(reviewer->generator);
    const char *expression = describe_program(arena, language, program);
    WrongValues wrong = wrong_values(arena, answer);
    Strings lines = {.arena = arena};
    for (size_t i = 0; i < wrong.count; i++)
        strings_add(&lines, format(arena, "%s %s", expression,
                                   describe_wrong_value(arena, language, program, wrong.items[i])));
    if (!wrong.count)
        strings_add(&lines, format(arena, "%s: %s", expression, answer->detail));
    return lines;
}

static const KnownFault *known_fault(const Language *language, const char *symptom)
{
    for (EACH(const KnownFault, fault, language->known, language->known_count))
        if (pattern_search(fault->matches, WORDS(symptom)) == MATCH_FOUND)
            return fault;
    return NULL;
}

static void review_failure(Reviewer *reviewer, Check check, const Answer *answer)
{
    Program program = program_parse(reviewer->arena, check.text);
    Strings symptoms = symptoms_of(reviewer, &program, answer);
    const char *fault =
        answer->kind == CHECK_NOT_REACHED ? "" : fault_key(reviewer->arena, program.root, NULL);
    reviewer->failed++;
    for (size_t i = 0; i < symptoms.count; i++) {
        const KnownFault *known =
            known_fault(codegen_language(reviewer->generator), symptoms.items[i]);
        if (known) {
            strings_add_once(&reviewer->reasons, known->reason);
        } else if (!strings_have(&reviewer->faults, fault)) {
            strings_add(&reviewer->faults, fault);
            strings_add(&reviewer->lines, symptoms.items[i]);
        }
    }
}

static Review conclude(const Reviewer *reviewer, const Lane *lane, const CodegenRequest *request,
                       size_t programs)
{
    Arena *arena = reviewer->arena;
    Text report = {.arena = arena};
    Review review = {0};
    text_format(&report, "%zu checks in %zu programs, of which ", reviewer->values, programs);
    if (reviewer->not_compiled)
        text_format(&report, "%zu stayed in the interpreter and ", reviewer->not_compiled);
    text_format(&report, "%zu failed\n", reviewer->failed);
    for (size_t i = 0; i < reviewer->lines.count && i < MOST_LINES; i++)
        text_format(&report, "%s\n", reviewer->lines.items[i]);
    if (reviewer->failed)
        text_format(&report,
                    "For reproducers, give this run's flags to: bringup codegen -t %s -r %s%s%s\n",
                    lane->target->name, lane->label, request->kinds.count ? " --kind " : "",
                    strings_join(arena, &request->kinds, ","));
    review.report = report.bytes;
    if (reviewer->lines.count)
        review.wrong = reviewer->lines.items[0];
    if (reviewer->reasons.count)
        review.known = strings_join(arena, &reviewer->reasons, "; ");
    if (!reviewer->compiled)
        review.unsupported = programs ? "every program stayed in the interpreter"
                                      : "the language has no operation of this kind";
    return review;
}

static bool run_and_review(Batches *batches, const CodegenRequest *request, Review *review,
                           Error *error)
{
    Arena *arena = batches->arena;
    Strings none = {.arena = arena};
    Reviewer reviewer = {arena, batches->generator, none, none, .reasons = none};
    Checks checks = codegen_checks(arena, batches->generator).checks;
    if (!batches_run(batches, &checks, error))
        return false;
    for (EACH(const Check, check, checks.items, checks.count)) {
        const Answer *answer = batches_answer(batches, *check);
        reviewer.values += answer->values;
        reviewer.compiled += answer->kind == CHECK_HOLDS;
        reviewer.not_compiled += answer->kind == CHECK_NOT_COMPILED;
        if (answer_is_failure(*answer) || answer->kind == CHECK_NOT_REACHED)
            review_failure(&reviewer, *check, answer);
    }
    *review = conclude(&reviewer, batches->lane, request, checks.count);
    if (!review->wrong)
        review->wrong = batches->breach.verdict.reason;
    return true;
}

bool codegen_review(Arena *arena, const Lane *lane, const CodegenRequest *request,
                    const char *folder, Review *review, Error *error)
{
    Generator generator;
    Batches batches = {arena, lane, &generator, folder, .jobs = 1};
    bool good = codegen_generator(arena, lane, request, &generator, error);
    if (good)
        good = run_and_review(&batches, request, review, error);
    batches_end(&batches);
    codegen_release(&generator);
    return good;
}
