#include "base/file.h"
#include "base/path.h"
#include "base/shell.h"
#include "base/signals.h"
#include "bisect/bisect.h"
#include "diagnose/diagnose.h"

#include <string.h>

enum { FILE_LIMIT = 256 << 20, MOST_NAMED = 3 };

bool trial_lane(Bisection *bisection, Lane *lane, Error *error)
{
    if (!lane_make(bisection->suite, bisection->target, bisection->runtime, &bisection->options,
                   lane, error))
        return false;
    if (!lane->route->runs_programs)
        return fail(error, "the build-only route runs nothing; give --host %s=DEST",
                    lane->target->name);
    if (!lane->unavailable && !bisection->is_ready) {
        bisection->first = *lane;
        bisection->first.settings = settings_copy(bisection->arena, &lane->settings);
        Plan plan = {(Lane *[]){&bisection->first}, .lane_count = 1};
        bisection->readiness = lanes_ready(bisection->suite, &bisection->options, &plan,
                                           bisection->folder, bisection->announce);
        bisection->is_ready = true;
    }
    if (lane->unavailable || bisection->first.unavailable)
        return fail(error, "%s",
                    lane->unavailable ? lane->unavailable : bisection->first.unavailable);
    lane->known.count = 0;
    lane->trouble = bisection->first.trouble;
    lane->state.link = bisection->first.state.link;
    return true;
}

// The script is copied, since a host that compiles is sent no file from this machine's /usr.
bool trial_split_compiles(Bisection *bisection, Lane *lane, const char *const *mode, Error *error)
{
    Arena *arena = bisection->arena;
    const char *script = path_join(arena, bisection->folder, "split-cc");
    const char *original = path_join(arena, bisection->suite->installed, "scripts/split-cc");
    settings_set(arena, &lane->settings, KEY_CC,
                 format(arena, "sh %s %s %s", shell_quote(arena, script), shell_join(arena, mode),
                        lane_get(arena, lane, KEY_CC)));
    return file_copy(original, script, FILE_LIMIT, error);
}

Result trial_run(Bisection *bisection, const Lane *lane, const Case *subject)
{
    CellOptions options = {bisection->folder, bisection->timeout, .keep = true,
                           .diagnose = bisection->referee.states ? diagnose : NULL};
    return cell_run_isolated(bisection->arena, &(Cell){.subject = subject, .lane = lane}, &options);
}

// What stays the same between two runs of one failure: not the PC, nor an XFAIL's own words.
static const char *failure_text(Arena *arena, const Verdict *verdict, bool by_exit_status)
{
    const Failure *failure = &verdict->failure;
    if (failure->manner == MANNER_BUILD)
        return BUILD_FAILED;
    if (failure->signal)
        return failure->signal;
    if (failure->manner != MANNER_WRONG || !failure->stage)
        return verdict->reason;
    return by_exit_status && failure->ending
               ? format(arena, "%s (%s)", failure->stage, failure->ending)
               : failure->stage;
}

RunReport trial_observe(Bisection *bisection, const Lane *lane, bool by_exit_status)
{
    Arena *arena = bisection->arena;
    Result result = trial_run(bisection, lane, &bisection->subject);
    if (signals_interrupted() || result.verdict.status == STATUS_UNRESOLVED)
        return (RunReport){RUN_TROUBLE,
                           .text = signals_interrupted() ? "interrupted" : result.verdict.reason};
    if (result.verdict.status == STATUS_UNSUPPORTED)
        return (RunReport){RUN_UNTESTABLE, .text = result.verdict.reason};
    if (!status_blocks(result.verdict.status))
        return (RunReport){.kind = RUN_PASSED};
    return (RunReport){RUN_FAILED, failure_text(arena, &result.verdict, by_exit_status),
                       result.explanation.cause.id};
}

void trial_sanitise(Bisection *bisection, const char *flags)
{
    Arena *arena = bisection->arena;
    Lane lane;
    if (!trial_lane(bisection, &lane, &(Error){0}))
        return;
    lane = lane_with_flags(arena, &lane, format(arena, "%s -fsanitize=undefined", flags));
    Result result = trial_run(bisection, &lane, &bisection->subject);
    const char *captured = result_file(
        arena, &result, format(arena, "%s.tmp.out", path_name(bisection->subject.path)));
    const char *output =
        format(arena, "\n%s\n%s", text_or(result.verdict.output, ""), text_or(captured, ""));
    const char *report = strstr(output, ": runtime error: ");
    while (report && report[-1] != '\n')
        report--;
    if (report)
        text_format(&bisection->notes, "The program itself looks at fault. UBSan says: %s\n",
                    first_line(arena, report));
    else if (result.verdict.failure.manner == MANNER_BUILD || !result.verdict.output ||
             strstr(output, "libubsan"))
        text_add(&bisection->notes,
                 "UBSan was not tried: the case does not build or start with it on this target.\n");
    else
        text_add(&bisection->notes, "UBSan finds nothing wrong with the program; it cannot see "
                                    "aliasing or uninitialised values.\n");
}

void trial_start(Bisection *bisection, Observe *observe, const char *(*label)(void *, const char *),
                 void *context)
{
    Referee *referee = &bisection->referee;
    *referee = (Referee){bisection->arena, observe,        bisection->announce, label,
                         context,          referee->fixed, .log = referee->log};
    referee_start(referee);
}

bool trial_solve_subset(Bisection *bisection, const Strings *items)
{
    bool *chosen = arena_alloc(bisection->arena, items->count + 1);
    if (!solve_subset(&bisection->referee, items->count, chosen, &bisection->exact))
        return false;
    for (size_t i = 0; i < items->count; i++)
        if (chosen[i])
            strings_add(&bisection->culprits, items->items[i]);
    return true;
}

const char *subset_label(Arena *arena, const Strings *items, const char *key, const char *verb)
{
    Strings named = {.arena = arena};
    for (size_t i = 0; i < items->count; i++)
        if (key[i] == '1')
            strings_add(&named, items->items[i]);
    if (named.count && named.count <= MOST_NAMED)
        return format(arena, "%s %s", verb, strings_join(arena, &named, ", "));
    return format(arena, "%s %zu of %zu", verb, named.count, items->count);
}

void bisection_end(Bisection *bisection)
{
    lanes_release(&bisection->readiness);
    referee_end(&bisection->referee);
}
