// A check that passes alone may fail for what ran before it in its process: code that filled an area,
// a heap that has grown, a cache. It is then shrunk together with those checks.
#include "base/pool.h"
#include "base/signals.h"
#include "sweep/inquiry.h"
#include "sweep/reproducer.h"

// Each trial is a process of its own.
enum { MOST_TRIALS = 60, MOST_SIMPLIFIED = 4, STEPS_TRIED = 6 };

typedef struct {
    Arena *arena;
    BatchSetting setting;
    Checks checks; // the failing one is the last
    Answer answer; // that it gave after the others
    size_t trials;
} Company;

// Takes these checks if the last fails among them as before, and none of the others ends the process.
static bool try_company(Company *company, Checks checks)
{
    if (company->trials++ >= MOST_TRIALS || signals_interrupted())
        return false;
    BatchReport report = batch_run(company->arena, &company->setting, checks, false);
    Answer answer = report.answers[checks.count - 1];
    for (size_t i = 0; i + 1 < checks.count; i++)
        if (report.answers[i].kind == CHECK_CRASHED || report.answers[i].kind == CHECK_HUNG)
            return false;
    if (answer.kind != company->answer.kind || report.was_cut_up)
        return false;
    company->checks = checks;
    company->answer = answer;
    return true;
}

// With `with` (may be NULL) in place of those from `first` to before `end`.
static bool try_splice(Company *company, size_t first, size_t end, const Check *with)
{
    Checks checks = {0};
    for (size_t i = 0; i < company->checks.count; i++) {
        if (i == first && with)
            *APPEND(company->arena, checks.items, checks.count) = *with;
        if (i < first || i >= end)
            *APPEND(company->arena, checks.items, checks.count) = company->checks.items[i];
    }
    return try_company(company, checks);
}

// Leaves out halves of the earlier checks, then quarters, and so on.
static void leave_out_earlier(Company *company)
{
    for (size_t size = company->checks.count / 2; size; size /= 2)
        for (size_t first = 0;
             first + 1 < company->checks.count && company->trials < MOST_TRIALS;) {
            size_t last = company->checks.count - 1;
            if (!try_splice(company, first, first + size < last ? first + size : last, NULL))
                first += size;
        }
}

static bool simplify_one(Company *company, size_t index)
{
    const Generator *generator = company->setting.generator;
    if (!company->checks.items)
        return false;
    Check check = company->checks.items[index];
    Answer answer =
        index + 1 == company->checks.count ? company->answer : (Answer){.kind = CHECK_HOLDS};
    Checks steps = generator->simplify(generator, company->arena, check, &answer, STEPS_TRIED);
    for (size_t i = 0; i < steps.count && i < STEPS_TRIED; i++) {
        check.text = steps.items[i].text;
        if (try_splice(company, index, index + 1, &check))
            return true;
    }
    return false;
}

// Replies with the result; or with nothing, if it does not fail again.
static const char *seek(Arena *arena, size_t number, void *context)
{
    const Inquiries *inquiries = context;
    const Batches *batches = &inquiries->sweep->batches;
    Check check = inquiries->items[number].check;
    Checks earlier = batches_ran_before(batches, check), all = {0};
    Company company = {arena, batches->setting, .answer = *batches_answer(batches, check)};
    company.setting.folder = format(arena, "%s/company-%zu", batches->setting.folder, number);
    company.setting.regime = check.regime;
    for (EACH(const Check, each, earlier.items, earlier.count))
        *APPEND(arena, all.items, all.count) = *each;
    *APPEND(arena, all.items, all.count) = check;
    if (!earlier.count || !try_company(&company, all))
        return "";
    leave_out_earlier(&company);
    for (size_t i = company.checks.count; company.checks.count <= MOST_SIMPLIFIED && i--;)
        while (simplify_one(&company, i))
            continue;
    Result result = {"", "", "", .route = batches->setting.lane->route};
    const char *reason;
    size_t others = company.checks.count - 1;
    if (!others ||
        reproduce_in_company(batches, company.checks, &company.answer, &inquiries->hunt->cell,
                             &reason, &result) != REPRODUCTION_FAILED)
        return "";
    result.verdict.reason =
        format(arena, "%s; it passes alone, and fails after the %zu other%s in its reproducer",
               reason, others, others == 1 ? "" : "s");
    return result_encode(arena, &result);
}

void find_company(const Inquiries *inquiries)
{
    Inquiries shared = *inquiries;
    const char **replies =
        pool_map(inquiries->arena, inquiries->sweep->batches.jobs, inquiries->count, seek, &shared);
    for (size_t i = 0; i < inquiries->count; i++) {
        Result found;
        if (replies[i] && result_decode(inquiries->arena, replies[i], &found))
            *inquiries->items[i].result = found;
    }
}
