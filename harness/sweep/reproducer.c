#include "sweep/reproducer.h"

#include "base/file.h"
#include "base/folder.h"
#include "base/path.h"

#include <string.h>

// A batch has other values than the reproducer, so none of its own may be quoted for that.
static const char *detail_alone(const Batches *batches, Check check, const Verdict *verdict)
{
    Arena *arena = batches->arena;
    const Generator *generator = batches->generator;
    Strings lines = split(arena, verdict_file(arena, verdict, "seen"), "\r\n");
    Answer alone = generator->judge(generator, arena, check, 0, &lines, 0);
    if (alone.kind == CHECK_WRONG)
        return alone.detail;
    const Answer *in_batch = batches_answer(batches, check);
    return in_batch->kind == CHECK_WRONG ? verdict->reason : in_batch->detail;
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
    watched.no_evidence = batches_answer(batches, check)->kind != CHECK_CRASHED;
    Verdict verdict = cell_run_isolated(arena, &cell, &watched);
    Verdict brief = {verdict.status, verdict.reason, .seconds = verdict.seconds};
    if (!status_is_red(verdict.status)) {
        remove_tree(subject.path);
        return (Result){.verdict = brief};
    }
    Result result = cell_result(arena, &cell, &verdict, options);
    result.source = result.finding.reproducer = subject.path;
    result.verdict = brief;
    result.verdict.explanation.evidence = verdict.explanation.evidence;
    result.verdict.reason =
        generator->describe(generator, arena, check, detail_alone(batches, check, &verdict));
    return result;
}
