#include "sweep/batch.h"

#include "base/file.h"
#include "base/folder.h"
#include "base/hash.h"
#include "base/path.h"
#include "base/signals.h"
#include "interrupt/hits.h"
#include "origins/coverage.h"
#include "suite/regime.h"
#include "sweep/comment.h"
#include "sweep/transcript.h"

#include <inttypes.h>
#include <string.h>

enum { EVENT_SLOWDOWN = 4 };
enum { BATCH_PATIENCE = 600, MOST_STALLS = 200, MOST_CHARGED_AT_FIRST = 6, STALLS_A_HANG = 10 };

typedef struct {
    Arena *arena;
    const BatchSetting *setting;
    Checks checks;
    BatchReport report;
    size_t answered, charged; // checks that began, and checks that stalled alone
    size_t stalls;
    bool has_kept_one; // of its sources
    double waited;     // for hangs, since a check last did anything else
} Batch;

bool batch_is_audited(const BatchSetting *setting)
{
    return setting->lane->not_audited || setting->lane->state.is_audited;
}

static const char *hex(Arena *arena, uint64_t hash)
{
    return format(arena, "%08" PRIx32, (uint32_t)hash);
}

static void keep_answer(Batch *batch, size_t index, Answer answer)
{
    Arena *arena = batch->arena;
    Check check = batch->checks.items[index];
    if (answer.kind != CHECK_WRONG)
        answer.received = answer.kind == CHECK_THREW ? answer.detail : answer.signal;
    if (answer_is_failure(answer)) {
        uint64_t hash = hash_text((uint64_t)check.kind << 8 | answer.kind, check.text);
        hash = hash_text(hash, text_or(answer.places, ""));
        answer.digest = format(arena, "%s%s", hex(arena, hash),
                               hex(arena, hash_text(hash, text_or(answer.received, ""))));
    }
    batch->report.answers[index] = answer;
}

static void keep_source(Batch *batch, const Case *subject)
{
    const char *folder = batch->setting->sources;
    Error unreported; // the sweep's results do not rest on it
    if (folder && folder_make(folder, &unreported))
        batch->has_kept_one =
            file_move(subject->path, path_join(batch->arena, folder, subject->name), &unreported);
}

// The script is not in the file, so that the build cache knows the file again on any lane.
static Result run_case(Batch *batch, Checks checks, Transcript *transcript, const bool **pioneers)
{
    Arena *arena = batch->arena;
    const BatchSetting *setting = batch->setting;
    const Generator *generator = setting->generator;
    const LanguageFolder *language = generator->language;
    BatchSource source = generator->write_batch(generator, arena, checks);
    Case subject = {.name = format(arena, "batch-%016" PRIx64 "%s", hash_text(0, source.text),
                                   language->extension),
                    .runtime = setting->lane->runtime->name,
                    .regime = setting->regime};
    subject.path = path_join(arena, setting->folder, subject.name);
    // Where a runtime keeps its data can follow from the length of its program's name.
    bool is_compiled = *lane_get(arena, setting->lane, KEY_COMPILE);
    bool finds_pioneers = setting->finds_pioneers && setting->lane->state.coverage;
    bool is_event = regime_is_event(&setting->lane->settings, setting->regime);
    const char *step =
        format(arena, "RUN: %s%%{bringup} helper batch %%T/.. %zu %zu %g %s %s%s --",
               finds_pioneers ? "touch " COVERAGE_FIRSTS " && " : "", checks.count,
               generator->most_crashes, language->patience * (is_event ? EVENT_SLOWDOWN : 1),
               source.exec, is_compiled ? "" : "batch", is_compiled ? "" : language->extension);
    case_parse(arena, &subject,
               format(arena, "%s\n%s", source.text, commented(arena, language, step)));
    Error error;
    if (!folder_make(setting->folder, &error) ||
        !file_write(subject.path, source.text, strlen(source.text), &error)) {
        batch->report.trouble = copy(arena, error.text);
        return (Result){0};
    }
    // The generated programs open no file, so there is no leak into the sysroot to watch for.
    Lane lane = *setting->lane;
    lane.state.skips_leak_check = true;
    lane.known.count = 0;
    lane.not_interrupted = NULL;
    Cell cell = {.subject = &subject, .lane = &lane};
    CellOptions options = {setting->folder, BATCH_PATIENCE, .keep = true,
                           .diagnose = setting->diagnose};
    Result result = cell_run_isolated(arena, &cell, &options);
    *transcript = transcript_read(arena, result.work);
    if (is_event && result.work) {
        Hits hits =
            hits_read(arena, path_join(arena, path_folder(arena, result.work), LANDINGS_FOLDER))
                .hits;
        batch->report.hits.event = setting->regime;
        hits_add(&batch->report.hits, &hits);
    }
    const char *firsts = finds_pioneers ? result_file(arena, &result, COVERAGE_FIRSTS) : NULL;
    *pioneers = coverage_pioneers(arena, &lane, firsts, checks.count);
    bool has_started = transcript->exists && transcript->stop != STOP_STALLED;
    if (setting->keeps_all || (!has_started && !batch->has_kept_one))
        keep_source(batch, &subject);
    remove_tree(subject.path);
    remove_tree(path_join(arena, setting->folder, cell_folder(arena, &cell)));
    return result;
}

static void run_span(Batch *batch, size_t first, size_t count);

static bool may_go_on(Batch *batch)
{
    BatchReport *report = &batch->report;
    if (batch->waited >= HANG_ALLOWANCE ||
        (!batch->answered && batch->charged >= MOST_CHARGED_AT_FIRST))
        report->is_stuck = true;
    return !report->is_stuck && !report->trouble && batch->stalls < MOST_STALLS &&
           !signals_interrupted();
}

// The first check goes alone, which soon gives a finding where all of them stall. Each piece that
// hangs costs a whole wait, so there are more pieces then.
static void cut_up(Batch *batch, size_t first, size_t count, Answer stall)
{
    size_t pieces = stall.kind == CHECK_HUNG ? 8 : 2, charged = batch->charged;
    size_t size = (count - 1 + pieces - 1) / pieces;
    batch->stalls += stall.kind == CHECK_HUNG ? STALLS_A_HANG : 1;
    if (!charged || may_go_on(batch))
        run_span(batch, first, 1);
    for (size_t at = 1; at < count && may_go_on(batch); at += size)
        run_span(batch, first + at, count - at < size ? count - at : size);
    // A compiler may have a limit on the size of a file.
    if (batch->charged == charged && stall.kind != CHECK_NOT_BUILT && may_go_on(batch))
        batch->report.doubt =
            format(batch->arena, "%zu %s failed together, and none of them alone: %s", count,
                   batch->setting->generator->noun, stall.detail);
}

static Answer answer_of_stall(Arena *arena, const Verdict *verdict, const Transcript *transcript)
{
    if (!transcript->exists)
        return (Answer){CHECK_NOT_BUILT,
                        .detail = format(arena, "it could not be built: %.200s",
                                         first_line(arena, text_or(verdict->output, "")))};
    if (!transcript->stop)
        return (Answer){verdict->failure.manner == MANNER_HANG ? CHECK_HUNG : CHECK_CRASHED,
                        .detail = verdict->reason};
    Answer answer =
        answer_from_ending(arena, &(Strings){0}, transcript->last.status, " before it began");
    const char *output = transcript->last.output;
    const char *words = first_line(arena, output + strspn(output, "=- \t\r\n"));
    if (*words)
        answer.detail = format(arena, "%s (%.240s)", answer.detail, words);
    return answer;
}

// False if the verdict says that the checks could not be run.
static bool take_verdict(Batch *batch, Result result, const Transcript *transcript)
{
    BatchReport *report = &batch->report;
    const Verdict *verdict = &result.verdict;
    if (verdict->status == STATUS_PASS)
        return true;
    if (transcript->stop && batch_is_audited(batch->setting)) {
        result.verdict.output = NULL;
        if (!report->audit || status_is_red(verdict->status))
            report->audit = result_encode(batch->arena, &result);
        return true;
    }
    if (!transcript->stop && status_is_red(verdict->status) &&
        (transcript->exists || batch->setting->generator->tests_the_compiler))
        return true;
    report->trouble =
        format(batch->arena, "%s\n%.1500s", verdict->reason, text_or(verdict->output, ""));
    return false;
}

static void run_span(Batch *batch, size_t first, size_t count)
{
    Arena *arena = batch->arena;
    const Generator *generator = batch->setting->generator;
    Transcript transcript = {0};
    const bool *pioneers = NULL;
    Result result =
        run_case(batch, (Checks){batch->checks.items + first, count}, &transcript, &pioneers);
    if (batch->report.trouble || !take_verdict(batch, result, &transcript))
        return;
    for (size_t i = 0; i < transcript.count && count; i++, first++, count--) {
        Strings lines = split(arena, transcript.programs[i].output, "\r\n");
        Answer answer = generator->judge(generator, arena, batch->checks.items[first], &lines,
                                         transcript.programs[i].status);
        answer.is_pioneer = pioneers && pioneers[i];
        keep_answer(batch, first, answer);
        batch->answered++;
        batch->waited =
            answer.kind == CHECK_HUNG ? batch->waited + generator->language->patience : 0;
    }
    if (transcript.stop == STOP_OUT_OF_TURN)
        batch->report.doubt =
            format(arena, "the %s do not add up: %s", generator->noun, transcript.last.output);
    if (!count || transcript.stop == STOP_OUT_OF_TURN || transcript.stop == STOP_GAVE_UP)
        return;
    Answer stall = answer_of_stall(arena, &result.verdict, &transcript);
    if (stall.kind == CHECK_HUNG)
        batch->waited += generator->language->patience;
    batch->report.was_cut_up = stall.never_began = true;
    if (count > 1) {
        cut_up(batch, first, count, stall);
    } else if (transcript.count) {
        // It was the last of a file that has others in it.
        run_span(batch, first, 1);
    } else {
        keep_answer(batch, first, stall);
        batch->charged++;
    }
}

BatchReport batch_run(Arena *arena, const BatchSetting *setting, Checks checks, bool is_first)
{
    Batch batch = {arena, setting, checks,
                   .report.answers = arena_alloc(arena, checks.count * sizeof(Answer))};
    run_span(&batch, 0, checks.count);
    may_go_on(&batch);
    Answer *answers = batch.report.answers;
    // Where nothing builds, the compiler is not working at all.
    if (is_first && !batch.answered && answers[0].kind == CHECK_NOT_BUILT) {
        batch.report.trouble = answers[0].detail;
        memset(answers, 0, checks.count * sizeof *answers);
    }
    return batch.report;
}

static const JsonField answer_fields[] = {
    {MEMBER("kind", Answer, kind)},
    {MEMBER("detail", Answer, detail)},
    {MEMBER("assertion", Answer, assertion)},
    {MEMBER("signal", Answer, signal)},
    {MEMBER("is_interpreted", Answer, is_interpreted)},
    {MEMBER("never_began", Answer, never_began)},
    {MEMBER("is_pioneer", Answer, is_pioneer)},
    {MEMBER("values", Answer, values)},
    {MEMBER("wrong", Answer, wrong)},
    {MEMBER("places", Answer, places)},
    {MEMBER("received", Answer, received)},
    {MEMBER("digest", Answer, digest)},
    {0},
};

static const JsonField report_fields[] = {
    {MEMBER("trouble", BatchReport, trouble)},       {MEMBER("doubt", BatchReport, doubt)},
    {MEMBER("audit", BatchReport, audit)},           {MEMBER("is_stuck", BatchReport, is_stuck)},
    {MEMBER("was_cut_up", BatchReport, was_cut_up)}, {0},
};

const char *batch_report_encode(Arena *arena, const BatchReport *report, size_t count)
{
    json_t *all = json_array();
    for (EACH(const Answer, answer, report->answers, count))
        json_array_append_new(all, json_put_fields(json_object(), answer_fields, answer));
    json_array_append_new(
        all, json_put_fields(json_put_fields(json_object(), hits_fields, &report->hits),
                             report_fields, report));
    const char *text = json_line(arena, all);
    json_decref(all);
    return text;
}

BatchReport batch_report_decode(Arena *arena, const char *text, size_t count)
{
    json_t *all = json_loads(text_or(text, ""), 0, NULL);
    BatchReport report = {.answers = arena_alloc(arena, count * sizeof(Answer))};
    for (size_t i = 0; i < count; i++)
        json_take_fields(arena, json_array_get(all, i), answer_fields, &report.answers[i]);
    json_take_fields(arena, json_array_get(all, count), report_fields, &report);
    json_take_fields(arena, json_array_get(all, count), hits_fields, &report.hits);
    if (json_array_size(all) != count + 1)
        report.trouble = "the process that ran them was stopped";
    json_decref(all);
    return report;
}
