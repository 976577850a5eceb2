#include "sweep/batches.h"

#include "base/file.h"
#include "base/folder.h"
#include "base/hash.h"
#include "base/path.h"
#include "base/signals.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { BATCH_PATIENCE = 600, BATCHES_A_JOB = 8, MOST_SPLITS = 100 };

static const char *key_of(Arena *arena, Check check)
{
    return format(arena, "%016" PRIx64, hash_text((uint64_t)check.kind, check.text));
}

const Answer *batches_answer(const Batches *batches, Check check)
{
    Arena scratch = {0};
    const json_t *place = json_object_get(batches->places, key_of(&scratch, check));
    arena_free(&scratch);
    return place ? &batches->answers[json_integer_value(place)] : NULL;
}

static void keep_answer(Batches *batches, Arena *scratch, Check check, Answer answer)
{
    if (!batches->places)
        batches->places = json_object();
    json_object_set_new(batches->places, key_of(scratch, check),
                        json_integer((json_int_t)batches->answer_count));
    answer.detail = copy(batches->arena, answer.detail);
    answer.assertion = copy(batches->arena, answer.assertion);
    answer.record = copy(batches->arena, answer.record);
    *APPEND(batches->arena, batches->answers, batches->answer_count) = answer;
}

// A crash or a hang belongs to the last check that began. Returns how many have an answer.
static size_t judge_output(Batches *batches, Arena *scratch, const Checks *batch, char *seen)
{
    const Generator *generator = batches->generator;
    Strings lines = {.arena = scratch};
    size_t number = 0;
    bool open = false;
    for (const char *line; number < batch->count && (line = next_line(&seen));) {
        bool begins = starts_with(line, "begin "), ends = starts_with(line, "status ");
        if (open && (begins || ends)) {
            int status = ends ? (int)strtol(line + strlen("status "), NULL, 10) : 0;
            Check check = batch->items[number];
            keep_answer(batches, scratch, check,
                        generator->judge(generator, scratch, check, number, &lines, status));
            number++;
        }
        if (begins || ends) {
            open = begins;
            lines.count = 0;
        }
        strings_add(&lines, line);
        for (; equal(line, "given up") && number < batch->count; number++)
            keep_answer(
                batches, scratch, batch->items[number],
                (Answer){CHECK_NOT_REACHED,
                         .detail = "it was not run, as too many before it crashed or hung"});
    }
    return number;
}

// The batch's own verdict does not outlast its round.
static void keep_breach(Batches *batches, const Result *result)
{
    Result kept = *result;
    kept.verdict.output = NULL;
    if (result_decode(batches->arena, result_encode(batches->arena, &kept), &kept))
        batches->breach = kept;
}

static bool take_verdict(Batches *batches, const Checks *batch, const Result *result, Error *error)
{
    const Verdict *verdict = &result->verdict;
    bool is_breach = equal(verdict->failure.stage, AUDIT_STAGE);
    if (is_breach && batches->breach.verdict.status == STATUS_PASS)
        keep_breach(batches, result);
    if (verdict->status != STATUS_PASS && !is_breach)
        return fail(error, "the checks could not be run: %s\n%.1500s", verdict->reason,
                    verdict->output ? verdict->output : "");
    Arena scratch = {0};
    char *seen = result_file(&scratch, result, "seen");
    size_t judged = seen ? judge_output(batches, &scratch, batch, seen) : 0;
    arena_free(&scratch);
    batches->built++;
    if (judged < batch->count)
        return fail(error, "the checks could not be run: their output is garbled");
    return true;
}

// It is named by its text, so that the build cache knows it again.
static bool write_case(const Batches *batches, Arena *arena, const Checks *batch, Case *subject,
                       Error *error)
{
    const Generator *generator = batches->generator;
    const char *text = generator->write_batch(generator, arena, batch->items, batch->count);
    *subject = (Case){
        .name = format(arena, "batch-%016" PRIx64 "%s", hash_text(0, text), generator->extension),
        .runtime = batches->lane->runtime->name};
    subject->path = path_join(arena, batches->folder, subject->name);
    case_parse(arena, subject, copy(arena, text));
    return file_write(subject->path, text, strlen(text), error);
}

static bool run_parts(Batches *batches, Arena *arena, const Checks *checks, size_t wanted,
                      Error *error);

static bool was_not_built(const Batches *batches, Arena *arena, const Result *result)
{
    return batches->generator->tests_the_compiler && result->verdict.status == STATUS_FAIL &&
           !path_exists(path_join(arena, result->work, "seen"));
}

// One check can keep its whole batch from being built, so the halves are tried until it is alone.
static bool charge_the_build(Batches *batches, Arena *arena, const Checks *batch,
                             const Verdict *verdict, Error *error)
{
    if (batch->count > 1) {
        batches->splits++;
        return run_parts(batches, arena, batch, 2, error);
    }
    const char *detail = format(arena, "it could not be built: %.200s",
                                first_line(arena, verdict->output ? verdict->output : ""));
    keep_answer(batches, arena, batch->items[0], (Answer){CHECK_NOT_BUILT, .detail = detail});
    return true;
}

// In at most `wanted` batches of equal size.
static bool run_parts(Batches *batches, Arena *arena, const Checks *checks, size_t wanted,
                      Error *error)
{
    size_t size = (checks->count + wanted - 1) / wanted, count = (checks->count + size - 1) / size;
    Checks *parts = arena_alloc(arena, count * sizeof *parts);
    Case *subjects = arena_alloc(arena, count * sizeof *subjects);
    Cell *cells = arena_alloc(arena, count * sizeof *cells);
    // The generated programs open no file, so there is no leak into the sysroot to watch for.
    Lane lane = *batches->lane;
    lane.state.skips_leak_check = true;
    for (size_t i = 0; i < count; i++) {
        size_t left = checks->count - i * size;
        parts[i] = (Checks){checks->items + i * size, left < size ? left : size};
        cells[i] = (Cell){.subject = &subjects[i], .lane = &lane};
        if (!write_case(batches, arena, &parts[i], &subjects[i], error))
            return false;
    }
    CellOptions options = {batches->folder, BATCH_PATIENCE, .keep = true};
    const Result *verdicts = cells_run_isolated(arena, cells, count, &options, batches->jobs);
    // What the other batches found is kept, whatever became of one.
    bool good = true;
    for (size_t i = 0; i < count; i++)
        if (!was_not_built(batches, arena, &verdicts[i]) &&
            !take_verdict(batches, &parts[i], &verdicts[i], error))
            good = false;
    for (size_t i = 0; i < count && good && !signals_interrupted(); i++) {
        if (!was_not_built(batches, arena, &verdicts[i]))
            continue;
        // Where nothing builds, the compiler is not working at all.
        bool is_hopeless = batches->splits >= MOST_SPLITS ||
                           (!batches->built && (batches->splits || parts[i].count == 1));
        if (is_hopeless)
            good = take_verdict(batches, &parts[i], &verdicts[i], error);
        else
            good = charge_the_build(batches, arena, &parts[i], &verdicts[i].verdict, error);
    }
    for (size_t i = 0; i < count; i++) {
        remove_tree(subjects[i].path);
        remove_tree(path_join(arena, batches->folder, cell_folder(arena, &cells[i])));
    }
    if (signals_interrupted())
        return fail(error, "interrupted");
    return good;
}

// As many batches as keep every worker busy.
static bool run_round(Batches *batches, Arena *arena, const Checks *checks, Error *error)
{
    size_t per_job = batches->generator->batch_size * batches->jobs;
    return run_parts(batches, arena, checks,
                     (checks->count + per_job - 1) / per_job * batches->jobs, error);
}

static Checks unanswered(const Batches *batches, Arena *arena, const Checks *checks)
{
    Checks wanted = {0};
    json_t *taken = json_object();
    for (EACH(const Check, check, checks->items, checks->count)) {
        const char *key = key_of(arena, *check);
        if (json_object_get(batches->places, key) || json_object_get(taken, key))
            continue;
        json_object_set_new(taken, key, json_true());
        *APPEND(arena, wanted.items, wanted.count) = *check;
    }
    json_decref(taken);
    return wanted;
}

// In rounds, so that only so many programs are in memory and on disk at once.
bool batches_run(Batches *batches, const Checks *checks, Error *error)
{
    Arena scratch = {0};
    Checks wanted = unanswered(batches, &scratch, checks);
    size_t most = batches->generator->batch_size * batches->jobs * BATCHES_A_JOB;
    bool good = folder_make(batches->folder, error);
    for (size_t done = 0; good && done < wanted.count; done += most) {
        Arena round = {0};
        size_t left = wanted.count - done;
        good = run_round(batches, &round, &(Checks){wanted.items + done, left < most ? left : most},
                         error);
        arena_free(&round);
    }
    arena_free(&scratch);
    return good;
}

void batches_end(Batches *batches)
{
    json_decref(batches->places);
    batches->places = NULL;
    remove_tree(batches->folder);
}
