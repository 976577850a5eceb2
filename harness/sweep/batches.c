#include "sweep/batches.h"

#include "base/folder.h"
#include "base/hash.h"
#include "base/path.h"
#include "base/pool.h"

#include <inttypes.h>

enum { WEIGHT_OF_A_PROCESS = 40 };

typedef struct {
    Checks checks;
    size_t *indices; // beside them: their places among all that were given
    bool is_back;
    BatchReport report;
} Job;

typedef struct {
    Batches *batches;
    Job *items;
    size_t count;
} Jobs;

static const char *key_of(Arena *arena, Check check)
{
    return format(arena, "%016" PRIx64 "%s", hash_text((uint64_t)check.kind, check.text),
                  text_or(check.regime, ""));
}

static const json_t *place_of(const Batches *batches, Check check)
{
    Arena scratch = {0};
    const json_t *place = json_object_get(batches->places, key_of(&scratch, check));
    arena_free(&scratch);
    return place;
}

const Answer *batches_answer(const Batches *batches, Check check)
{
    const json_t *place = place_of(batches, check);
    return place ? &batches->answers[json_integer_value(place)] : NULL;
}

Checks batches_ran_before(const Batches *batches, Check check)
{
    const json_t *place = place_of(batches, check);
    return place ? batches->earlier[json_integer_value(place)] : (Checks){0};
}

// The size that cuts the family which starts at `first` into the fewest equal batches.
static size_t even_size(const Checks *checks, size_t first, size_t most)
{
    size_t count = 0;
    Check start = checks->items[first];
    for (size_t i = first; i < checks->count && checks->items[i].family == start.family; i++)
        count += equal(checks->items[i].regime, start.regime);
    size_t batches = (count + most - 1) / most;
    return (count + batches - 1) / batches;
}

static void add_jobs(Arena *arena, const Checks *checks, const char *regime, size_t most,
                     Jobs *jobs)
{
    json_t *taken = json_object();
    Job *job = NULL;
    size_t size = 0;
    for (size_t i = 0; i < checks->count; i++) {
        Check check = checks->items[i];
        if (!equal(text_or(check.regime, ""), regime))
            continue;
        const char *key = key_of(arena, check);
        if (json_object_get(jobs->batches->places, key) || json_object_get(taken, key))
            continue;
        json_object_set_new(taken, key, json_true());
        bool starts_family = !job || job->checks.items[0].family != check.family;
        if (starts_family)
            size = even_size(checks, i, most);
        if (starts_family || job->checks.count == size)
            job = APPEND(arena, jobs->items, jobs->count);
        size_t count = job->checks.count;
        *APPEND(arena, job->indices, count) = i;
        *APPEND(arena, job->checks.items, job->checks.count) = check;
    }
    json_decref(taken);
}

static Jobs plan_jobs(Batches *batches, Arena *arena, const Checks *checks, size_t most)
{
    Jobs jobs = {.batches = batches};
    Strings regimes = strings_of(arena, WORDS(""));
    for (EACH(const Check, check, checks->items, checks->count))
        strings_add_once(&regimes, text_or(check->regime, ""));
    for (size_t i = 0; i < regimes.count; i++)
        add_jobs(arena, checks, regimes.items[i], most, &jobs);
    return jobs;
}

static const char *work(Arena *arena, size_t number, void *context)
{
    const Jobs *jobs = context;
    const Batches *batches = jobs->batches;
    Checks checks = jobs->items[number].checks;
    BatchSetting setting = batches->setting;
    setting.regime = checks.items->regime;
    // The same file may be running under another regime.
    if (setting.regime)
        setting.folder = path_join(arena, setting.folder, setting.regime);
    BatchReport report = batch_run(arena, &setting, checks, !number && !batches->answer_count);
    return batch_report_encode(arena, &report, checks.count);
}

static Checks copy_checks(Arena *arena, Checks checks)
{
    Checks copies = {0};
    for (EACH(const Check, check, checks.items, checks.count))
        *APPEND(arena, copies.items, copies.count) = check_copy(arena, *check);
    return copies;
}

static void note_earlier(Batches *batches, const Job *job)
{
    Checks kept = {0};
    size_t count = batches->answer_count;
    for (size_t i = 0, start = 0; i < job->checks.count; i++) {
        Answer answer = job->report.answers[i];
        Checks *earlier = APPEND(batches->arena, batches->earlier, count);
        if (batches->on_answer && answer_is_failure(answer) && !job->report.was_cut_up) {
            kept = kept.count ? kept : copy_checks(batches->arena, job->checks);
            *earlier = (Checks){kept.items + start, i - start};
        }
        if (answer.kind == CHECK_CRASHED || answer.kind == CHECK_HUNG)
            start = i + 1;
    }
}

static void take_job(Batches *batches, Arena *scratch, const Job *job)
{
    const BatchReport *report = &job->report;
    Result audit;
    if (!batches->doubt)
        batches->doubt = report->doubt;
    if (report->audit && !(batches->audit.name && status_is_red(batches->audit.verdict.status)) &&
        result_decode(batches->arena, report->audit, &audit)) {
        batches->audit = audit;
        batches->audited = copy_checks(batches->arena, job->checks);
    }
    if (report->hits.event && batches->counts_hits)
        hits_add_to_list(batches->arena, &batches->hits, &batches->hits_count, &report->hits);
    note_earlier(batches, job);
    batches->work += WEIGHT_OF_A_PROCESS;
    if (!batches->places)
        batches->places = json_object();
    for (size_t i = 0; i < job->checks.count; i++) {
        json_object_set_new(batches->places, key_of(scratch, job->checks.items[i]),
                            json_integer((json_int_t)batches->answer_count));
        *APPEND(batches->arena, batches->answers, batches->answer_count) = report->answers[i];
        batches->hangs += report->answers[i].kind == CHECK_HUNG;
        batches->work += check_weight(job->checks.items[i]);
        if (report->answers[i].kind == CHECK_CRASHED)
            batches->work += WEIGHT_OF_A_PROCESS;
        if (batches->on_answer)
            batches->on_answer(batches->context, job->indices[i], &report->answers[i]);
    }
}

// Each batch's own timeout bounds the wait.
static bool wait_for_job(Pool *pool, const Jobs *jobs, Error *error)
{
    size_t number;
    const char *reply;
    if (!pool_wait(pool, 1e9, &number, &reply))
        return fail_as(error, ERROR_INTERRUPTED, "it was interrupted");
    Job *job = &jobs->items[number];
    job->report = batch_report_decode(jobs->batches->arena, reply, job->checks.count);
    job->is_back = true;
    return true;
}

// The batches are taken in their order, so that where the sweep stops does not depend on the clock.
bool batches_run(Batches *batches, const Checks *checks, size_t size, Error *error)
{
    Arena scratch = {0};
    Jobs jobs = plan_jobs(batches, &scratch, checks, size);
    Pool pool = pool_make(&scratch, batches->jobs, work, &jobs);
    size_t started = 0, taken = 0;
    bool good = true;
    while (good && taken < jobs.count && !batches->is_stuck) {
        const Job *job = &jobs.items[taken];
        if (job->is_back) {
            take_job(batches, &scratch, job);
            batches->is_stuck = job->report.is_stuck && (!taken || job[-1].report.is_stuck);
            if (job->report.trouble)
                good = fail(error, "the checks could not be run: %s", job->report.trouble);
            taken++;
        } else if (started < jobs.count && pool.busy < pool.size) {
            good = pool_start(&pool, started++, error);
        } else {
            good = wait_for_job(&pool, &jobs, error);
        }
    }
    pool_stop(&pool);
    for (; !good && taken < started; taken++)
        if (jobs.items[taken].is_back)
            take_job(batches, &scratch, &jobs.items[taken]);
    arena_free(&scratch);
    return good;
}

void batches_end(Batches *batches)
{
    json_decref(batches->places);
    batches->places = NULL;
    remove_tree(batches->setting.folder);
}
