#include "base/file.h"
#include "base/path.h"
#include "base/process.h"
#include "bisect/bisect.h"

#include <string.h>

static bool lane_at(Bisection *bisection, const char *limit, bool with_assembly, Lane *lane,
                    Error *error)
{
    if (!trial_lane(bisection, lane, error))
        return false;
    *lane = lane_with_flags(
        bisection->arena, lane,
        format(bisection->arena, "%s -g0 -mllvm -opt-bisect-limit=%s", bisection->bad, limit));
    return trial_split_compiles(bisection, lane,
                                WORDS(with_assembly ? "assembly" : "passes", "", "", ""), error);
}

static RunReport observe(void *context, const char *limit, bool afresh)
{
    Bisection *bisection = context;
    Lane lane;
    Error error;
    (void)afresh;
    if (!lane_at(bisection, limit, false, &lane, &error))
        return (RunReport){RUN_TROUBLE, .text = copy(bisection->arena, error.text)};
    return trial_observe(bisection, &lane, false);
}

static const char *label(void *context, const char *limit)
{
    return format(((Bisection *)context)->arena, "the first %s passes", limit);
}

// One run's record of each source: the passes that ran on it, and its assembly.
typedef struct {
    Strings sources, passes, assembly;
} Snapshot;

static bool take_snapshot(Bisection *bisection, const char *limit, Snapshot *snapshot)
{
    Arena *arena = bisection->arena;
    Lane lane;
    if (!lane_at(bisection, limit, true, &lane, &bisection->referee.error))
        return false;
    Result result = trial_run(bisection, &lane, &bisection->subject);
    *snapshot = (Snapshot){split(arena, result_file(arena, &result, "split/sources"), "\n"),
                           {.arena = arena},
                           {.arena = arena}};
    for (size_t i = 0; i < snapshot->sources.count; i++) {
        const char *passes = result_file(
            arena, &result, format(arena, "split/%s.passes", snapshot->sources.items[i]));
        const char *assembly =
            result_file(arena, &result, format(arena, "split/%s.s", snapshot->sources.items[i]));
        strings_add(&snapshot->passes, text_or(passes, ""));
        strings_add(&snapshot->assembly, text_or(assembly, ""));
    }
    if (snapshot->sources.count)
        return true;
    return fail(&bisection->referee.error, "the case compiles no C source with %%cc%s%s",
                result.verdict.reason ? ": " : "", text_or(result.verdict.reason, ""));
}

static void add_difference(Bisection *bisection, const char *source, const char *before,
                           const char *after)
{
    Arena *arena = bisection->arena;
    const char *paths[] = {format(arena, "%s/%s.before.s", bisection->folder, source),
                           format(arena, "%s/%s.after.s", bisection->folder, source)};
    Outcome outcome;
    Error ignored;
    Command command = {.argv = WORDS("diff", "-u", "--label", path_name(paths[0]), "--label",
                                     path_name(paths[1]), paths[0], paths[1]),
                       .seconds = 60};
    if (!file_write(paths[0], before, strlen(before), &ignored))
        return;
    if (!file_write(paths[1], after, strlen(after), &ignored))
        return;
    if (process_run(arena, &command, &outcome, &ignored))
        text_add(&bisection->notes, outcome.output);
}

// The limit applies to each source alike, so the pass to blame is in one whose code it changed.
static bool name_passes(Bisection *bisection, Boundary boundary)
{
    Arena *arena = bisection->arena;
    Snapshot before, after;
    if (!take_snapshot(bisection, format(arena, "%zu", boundary.before), &before))
        return false;
    if (!take_snapshot(bisection, format(arena, "%zu", boundary.after), &after))
        return false;
    for (size_t i = 0; i < after.sources.count && i < before.sources.count; i++) {
        if (equal(before.assembly.items[i], after.assembly.items[i]))
            continue;
        for (size_t number = boundary.before + 1; number <= boundary.after; number++) {
            const char *mark = format(arena, "BISECT: running pass (%zu) ", number),
                       *line = strstr(after.passes.items[i], mark);
            if (line)
                strings_add(&bisection->culprits, first_line(arena, line + strlen(mark)));
        }
        text_format(&bisection->notes, "In %s, at -mllvm -opt-bisect-limit=%zu:\n",
                    after.sources.items[i], boundary.after);
        add_difference(bisection, after.sources.items[i], before.assembly.items[i],
                       after.assembly.items[i]);
    }
    bisection->exact = bisection->culprits.count == 1;
    if (bisection->culprits.count)
        return true;
    return fail_as(&bisection->referee.error, ERROR_UNDECIDED,
                   "cannot tell: pass %zu changes the result and not the assembly", boundary.after);
}

bool bisect_passes(Bisection *bisection)
{
    Snapshot whole;
    size_t count = 0;
    bisection->bad = text_or(bisection->bad, "-O2");
    if (!take_snapshot(bisection, "-1", &whole))
        return false;
    for (size_t i = 0; i < whole.passes.count; i++) {
        size_t own = split(bisection->arena, whole.passes.items[i], "\n").count;
        count = own > count ? own : count;
    }
    if (!count)
        return fail(&bisection->referee.error,
                    "the compiler listed no passes; this needs clang (-r "
                    "c:clang), and a case that builds with it");
    Boundary boundary;
    trial_start(bisection, observe, label, bisection);
    if (!solve_ordered(&bisection->referee, count, &boundary))
        return false;
    if (!name_passes(bisection, boundary))
        return false;
    trial_sanitise(bisection, bisection->bad);
    return true;
}
