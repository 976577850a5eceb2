// A cell and its verdict, as a run stores them.
#include "base/path.h"
#include "base/shell.h"
#include "run/cell.h"
#include "run/inner_tests.h"

#include <string.h>

static const char *repeat_command(Arena *arena, const Cell *cell, const CellOptions *options)
{
    const char *path = path_shown(arena, cell->subject->path);
    if (cell->subject->only_test)
        path = format(arena, "%s#%s", path, cell->subject->only_test);
    bool variant = strchr(cell->lane->label, ':');
    return format(arena, "%s run %s%s -t %s%s%s%s", options->program, *path == '-' ? "./" : "",
                  shell_quote(arena, path), shell_quote(arena, cell->lane->target->name),
                  variant ? " -r " : "", variant ? shell_quote(arena, cell->lane->label) : "",
                  options->repeat_flags);
}

Result cell_result(Arena *arena, const Cell *cell, const Verdict *verdict,
                   const CellOptions *options)
{
    Result result = {.name = cell->subject->name,
                     .target = cell->lane->target->name,
                     .runtime = cell->lane->label,
                     .route = cell->lane->route,
                     .verdict = *verdict,
                     .source = path_shown(arena, cell->subject->path)};
    if (verdict->output)
        result.log = format(arena, "%s/log", cell_folder(arena, cell));
    if (verdict->status == STATUS_PASS)
        result.verdict.output = NULL;
    else
        result.repeat = shell_printable(arena, repeat_command(arena, cell, options));
    return result;
}

Result cell_inner_result(Arena *arena, const Cell *cell, const Verdict *file,
                         const InnerVerdict *inner, const CellOptions *options)
{
    Case subject = *cell->subject;
    subject.only_test = inner->name;
    subject.name = format(arena, "%s#%s", subject.name, inner->name);
    Verdict verdict = inner_test_verdict(inner);
    // A suite may have a hundred thousand that pass, and their file's cell has the rest.
    Result result = {subject.name, cell->lane->target->name, cell->lane->label, cell->lane->route,
                     .verdict = verdict};
    if (status_is_unexpected(verdict.status)) {
        result =
            cell_result(arena, &(Cell){.subject = &subject, .lane = cell->lane}, &verdict, options);
        result.log = file->output ? format(arena, "%s/log", cell_folder(arena, cell)) : NULL;
    }
    result.file = cell->subject->name;
    return result;
}

ResultEntry *cell_find_result(const Results *results, const Cell *cell)
{
    Arena scratch = {0};
    const char *name = printable(&scratch, cell->subject->name, strlen(cell->subject->name));
    ResultEntry *found = results_find(results, name, cell->lane->target->name, cell->lane->label);
    arena_free(&scratch);
    return found;
}
