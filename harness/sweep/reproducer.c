#include "sweep/reproducer.h"

#include "base/file.h"
#include "base/folder.h"
#include "base/path.h"
#include "diagnose/diagnose.h"
#include "sweep/events.h"
#include "sweep/inquiry.h"
#include "sweep/label.h"

#include <string.h>

enum { CHANCES = 3 };

// A batch has other values than the reproducer, so none of its own may be quoted for that.
static const char *detail_alone(const Batches *batches, Check check, const Answer *in_batch,
                                const Result *run)
{
    Arena *arena = batches->arena;
    const Generator *generator = batches->setting.generator;
    Strings lines = split(arena, result_file(arena, run, "seen"), "\r\n");
    Answer alone = generator->judge(generator, arena, check, &lines, 0);
    if (alone.kind == CHECK_WRONG)
        return alone.detail;
    return in_batch->kind == CHECK_WRONG ? run->verdict.reason : in_batch->detail;
}

// A label names one check, so a case that has several gets none.
static Reproducer labelled(const Batches *batches, Checks checks, const Explanation *explanation)
{
    Arena *arena = batches->arena;
    const Generator *generator = batches->setting.generator;
    Check check = checks.items[checks.count - 1];
    Reproducer reproducer = checks_reproducer(generator, arena, checks);
    if (checks.count == 1)
        reproducer.text =
            format(arena, "%s%s", reproducer.text,
                   label_write(arena, generator, batches->setting.lane, check, explanation));
    return reproducer;
}

void label_reproducers(const Inquiries *inquiries)
{
    for (EACH(const Inquiry, inquiry, inquiries->items, inquiries->count)) {
        const Result *result = inquiry->result;
        Check check = inquiry->check;
        check.salt = 0;
        Reproducer again =
            labelled(&inquiries->sweep->batches, (Checks){&check, 1}, &result->explanation);
        Error unreported; // the results have the origins all the same
        WholeFile file;
        if (!whole_file_open(inquiries->arena, &file, result->finding.reproducer, &unreported))
            continue;
        fputs(again.text, file.stream);
        whole_file_commit(&file, &unreported);
    }
}

static Reproduction run_reproducer(Arena *arena, Reproducer reproducer, const Lane *lane,
                                   const CellOptions *options, Result *run, Result *result)
{
    Case subject = {.path = format(arena, "%s/reproducers/%s", options->folder, reproducer.name),
                    .name = reproducer.name};
    case_parse(arena, &subject, copy(arena, reproducer.text));
    Error unreported; // the failure stands without a reproducer
    if (!folder_make(path_folder(arena, subject.path), &unreported) ||
        !file_write(subject.path, reproducer.text, strlen(reproducer.text), &unreported))
        return REPRODUCTION_UNTOLD;
    *run = cell_run_isolated(arena, &(Cell){.subject = &subject, .lane = lane}, options);
    if (!status_is_red(run->verdict.status)) {
        remove_tree(subject.path);
        return run->verdict.status == STATUS_PASS ? REPRODUCTION_PASSED : REPRODUCTION_UNTOLD;
    }
    result->source = result->finding.reproducer = subject.path;
    result->log = run->log;
    result->repeat = run->repeat;
    result->explanation = run->explanation;
    return REPRODUCTION_FAILED;
}

// The case itself is plain, and passes until it is interrupted. An event may miss by chance, so one
// pass says little.
static Reproduction reproduce_interrupted(const Batches *batches, Check check,
                                          const CellOptions *options, const char **reason,
                                          Result *result)
{
    Lane lane = *batches->setting.lane;
    lane.state.is_interrupted = true;
    lane.state.interrupt_at = check.regime;
    check.regime = NULL;
    Reproducer reproducer = labelled(batches, (Checks){&check, 1}, &(Explanation){0});
    reproducer.name = format(batches->arena, "%s-%s", lane.state.interrupt_at, reproducer.name);
    CellOptions traced = *options;
    traced.diagnose = diagnose_breaches;
    Result run;
    Reproduction outcome = REPRODUCTION_PASSED;
    for (int i = 0; i < CHANCES && outcome == REPRODUCTION_PASSED; i++)
        outcome = run_reproducer(batches->arena, reproducer, &lane, &traced, &run, result);
    if (outcome == REPRODUCTION_FAILED)
        *reason = run.verdict.reason;
    result->explanation.hits_count = 0;
    return outcome;
}

Reproduction reproduce(const Batches *batches, Check check, const CellOptions *options,
                       const char **reason, Result *result)
{
    check.salt = 0;
    return reproduce_in_company(batches, (Checks){&check, 1}, batches_answer(batches, check),
                                options, reason, result);
}

Reproduction reproduce_in_company(const Batches *batches, Checks checks, const Answer *answer,
                                  const CellOptions *options, const char **reason, Result *result)
{
    Arena *arena = batches->arena;
    const Generator *generator = batches->setting.generator;
    Check check = checks.items[checks.count - 1];
    AnswerKind kind = answer->kind;
    if (check_is_interrupted(batches, check))
        return reproduce_interrupted(batches, check, options, reason, result);
    Reproducer reproducer = labelled(batches, checks, &(Explanation){0});
    const Lane *lane = batches->setting.lane;
    CellOptions watched = *options;
    watched.diagnose = kind == CHECK_CRASHED ? diagnose : NULL;
    if (kind == CHECK_HUNG)
        watched.timeout = generator->language->patience / lane->timeout_scale;
    Result run;
    Reproduction outcome = run_reproducer(arena, reproducer, lane, &watched, &run, result);
    if (outcome == REPRODUCTION_FAILED)
        *reason =
            check_describe(generator, arena, check, detail_alone(batches, check, answer, &run));
    return outcome;
}
