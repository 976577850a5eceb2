// A cell and its verdict, as a run stores them.
#include "base/path.h"
#include "base/shell.h"
#include "run/cell.h"
#include "suite/catalogue.h"

#include <string.h>

// Of one test in the cell's file, if `test` is not NULL.
static const char *repeat_command(Arena *arena, const Cell *cell, const char *test,
                                  const CellOptions *options)
{
    const Lane *lane = cell->lane;
    const char *path = catalogue_short_path(arena, options->suite, cell->subject);
    if (test)
        path = format(arena, "%s#%s", path, test);
    // The bare name of such a runtime would bring its other variants along.
    const char *runtime = lane->label;
    if (*lane_get(arena, lane, KEY_WITH_VARIANTS))
        runtime = format(arena, "%s:%s", lane->runtime->name, lane_get(arena, lane, KEY_VARIANT));
    return format(arena, "%s run %s%s -t %s -r %s%s", options->program, *path == '-' ? "./" : "",
                  shell_quote(arena, path), shell_quote(arena, lane->target->name),
                  shell_quote(arena, runtime), options->repeat_flags);
}

// The run's own flag for that comes last.
static const char *with_instruction(Arena *arena, const char *command, const char *at)
{
    const char *flag = strstr(command, " --interrupt");
    int kept = (int)(flag ? (size_t)(flag - command) : strlen(command));
    return format(arena, "%.*s --interrupt-at %s", kept, command, at);
}

// The reason opens with the signal, and gains the runtime's own words, or else the place unless the program noted one itself.
static void add_explanation(Arena *arena, const Explanation *explanation, Result *result)
{
    const EvidenceSummary *seen = &explanation->evidence;
    const char *signal = result->verdict.failure.signal, *reason = result->verdict.reason;
    result->explanation = *explanation;
    if (seen->assertion && status_is_red(result->verdict.status))
        result->verdict.reason = format(arena, "%s: %s", reason, seen->assertion);
    else if (signal && seen->pc && equal(signal, seen->signal) && starts_with(reason, signal) &&
             !starts_with(reason + strlen(signal), " at "))
        result->verdict.reason =
            format(arena, "%s at %s%s", signal, seen->pc, reason + strlen(signal));
}

static Result with_whereabouts(Arena *arena, Result result, const Cell *cell, const CellRun *run,
                               const CellOptions *options)
{
    result.source = path_shown(arena, cell->subject->path);
    if (result.verdict.status != STATUS_PASS && options->program)
        result.repeat =
            shell_printable(arena, repeat_command(arena, cell, cell->subject->only_test, options));
    if (result.repeat && run->explanation.interrupt_at && !run->crashed_part)
        result.repeat = with_instruction(arena, result.repeat, run->explanation.interrupt_at);
    if (run->judgement.verdict.output)
        result.log = format(arena, "%s/log", cell_folder(arena, cell));
    return result;
}

Result cell_result(Arena *arena, const Cell *cell, const CellRun *run, const CellOptions *options)
{
    const Verdict *verdict = &run->judgement.verdict;
    Result result = {cell->subject->name, cell->lane->target->name, cell->lane->label,
                     cell->lane->route,
                     .verdict = judge_rate(arena, *verdict, verdict->failures, verdict->runs)};
    if (!verdict->follows_parts)
        add_explanation(arena, &run->explanation, &result);
    else if (run->crashed_part && status_is_red(verdict->status))
        result.explanation = run->explanation;
    if (verdict->status == STATUS_PASS)
        result.verdict.output = NULL;
    return with_whereabouts(arena, result, cell, run, options);
}

Result cell_part_result(Arena *arena, const Cell *cell, const CellRun *run, const PartVerdict *part,
                        const CellOptions *options)
{
    const Judgement *judgement = &run->judgement;
    Result result = {format(arena, "%s#%s", cell->subject->name, part->name),
                     cell->lane->target->name,
                     cell->lane->label,
                     cell->lane->route,
                     .verdict =
                         judge_rate(arena, *part->verdict, part->failures, judgement->verdict.runs),
                     .file = cell->subject->name,
                     .is_summed = judgement->sums_parts};
    if (part->verdict == judgement->charged)
        add_explanation(arena, &run->explanation, &result);
    else if (equal(part->name, run->crashed_part))
        result.explanation = run->explanation;
    // A suite may have a hundred thousand that pass, and their holder's cell has the rest.
    if (part->verdict->status == STATUS_PASS ||
        (result.is_summed && !status_is_unexpected(part->verdict->status)))
        return result;
    result = with_whereabouts(arena, result, cell, run, options);
    result.repeat = shell_printable(arena, repeat_command(arena, cell, part->name, options));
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
