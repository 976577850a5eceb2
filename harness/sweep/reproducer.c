#include "sweep/reproducer.h"

#include "base/file.h"
#include "base/folder.h"
#include "base/path.h"
#include "diagnose/diagnose.h"

#include <string.h>

// A batch has other values than the reproducer, so none of its own may be quoted for that.
static const char *detail_alone(const Batches *batches, Check check, const Result *run)
{
    Arena *arena = batches->arena;
    const Generator *generator = batches->generator;
    Strings lines = split(arena, result_file(arena, run, "seen"), "\r\n");
    Answer alone = generator->judge(generator, arena, check, 0, &lines, 0);
    if (alone.kind == CHECK_WRONG)
        return alone.detail;
    const Answer *in_batch = batches_answer(batches, check);
    return in_batch->kind == CHECK_WRONG ? run->verdict.reason : in_batch->detail;
}

static bool write_case(Arena *arena, const Reproducer *reproducer, Case *subject, Error *error)
{
    case_parse(arena, subject, copy(arena, reproducer->text));
    if (!folder_make(path_folder(arena, subject->path), error))
        return false;
    return file_write(subject->path, reproducer->text, strlen(reproducer->text), error);
}

Result reproduce(const Batches *batches, Check check, const CellOptions *options)
{
    Arena *arena = batches->arena;
    const Generator *generator = batches->generator;
    Reproducer reproducer = generator->write_reproducer(generator, arena, check);
    Case subject = {.path = format(arena, "%s/reproducers/%s", options->folder, reproducer.name),
                    .name = reproducer.name};
    Cell cell = {.subject = &subject, .lane = batches->lane};
    Error error;
    if (!write_case(arena, &reproducer, &subject, &error))
        return (Result){.verdict = {STATUS_UNRESOLVED, .reason = copy(arena, error.text)}};
    CellOptions watched = *options;
    watched.diagnose = batches_answer(batches, check)->kind == CHECK_CRASHED ? diagnose : NULL;
    Result run = cell_run_isolated(arena, &cell, &watched);
    Verdict verdict = run.verdict;
    Verdict brief = {verdict.status, verdict.reason, .seconds = verdict.seconds};
    if (!status_is_red(verdict.status)) {
        remove_tree(subject.path);
        return (Result){.verdict = brief};
    }
    Result result = run;
    result.source = result.finding.reproducer = subject.path;
    result.verdict = brief;
    result.explanation = (Explanation){.evidence = run.explanation.evidence};
    result.verdict.reason =
        generator->describe(generator, arena, check, detail_alone(batches, check, &run));
    return result;
}
