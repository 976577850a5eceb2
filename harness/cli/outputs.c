#include "cli/outputs.h"

#include "base/clock.h"
#include "base/path.h"
#include "base/shell.h"
#include "report/files.h"
#include "report/terminal.h"
#include "results/prune.h"

#include <stdio.h>

// Beside the nearest targets/ or cases/, so that a run from deep in a tree lands with the others.
static const char *reports_folder(Arena *arena, const Suite *suite)
{
    const char *here = path_real(arena, "."), *root = suite->roots.items[0];
    const char *shared = path_join(arena, root, "reports");
    return here && path_below(here, root) && is_folder(shared) ? shared : "reports";
}

bool outputs_open(Invocation *invocation, const char *folder, Journal *journal)
{
    const char *reports = reports_folder(invocation->arena, &invocation->suite);
    return journal_open(invocation->arena, folder, reports, journal, &invocation->error);
}

const char *outputs_latest(const Invocation *invocation)
{
    return path_join(invocation->arena, reports_folder(invocation->arena, &invocation->suite),
                     "latest");
}

void outputs_prune(const Invocation *invocation, size_t count, const Strings *spared)
{
    prune_runs(reports_folder(invocation->arena, &invocation->suite), count, spared);
}

void outputs_tell_gaps(const Results *results)
{
    Strings gaps = results_gaps(results->arena, results);
    for (EACH(const char *, gap, gaps.items, gaps.count))
        fprintf(stderr, "bringup: the run is incomplete: %s\n", *gap);
}

int outputs_finish(const Results *results, const Baseline *baseline, double started, bool good,
                   Error *error)
{
    Arena *arena = results->arena;
    Text report = {.arena = arena};
    Look look = cli_look();
    Diff changes = {0};
    if (baseline)
        changes = results_diff(arena, baseline->results, results, baseline->scope);
    Results shown = results_shown(arena, results);
    if (good)
        good = report_write_files(&(Report){&shown, .changes = baseline ? &changes : NULL},
                                  results->folder, error);
    if (baseline)
        terminal_news(&report, &shown, &(Contrast){&changes, baseline->results, results}, &look);
    else
        terminal_report(&report, &shown, &look);
    printf("%s%.1f s; results are in %s\n", report.bytes, clock_now() - started,
           path_shown(arena, results->folder));
    fflush(stdout);
    outputs_tell_gaps(results);
    if (!good)
        return cli_fail(error, EXIT_TROUBLE);
    return baseline ? diff_exit_status(&changes) : results_exit_status(results);
}

CellOptions cli_cell_options(const Invocation *invocation, const char *folder, double timeout)
{
    Arena *arena = invocation->arena;
    Text flags = {.arena = arena};
    text_add(&flags, cli_lane_flags(invocation));
    if (invocation->selection.lane.audit)
        text_add(&flags, " --audit");
    if (timeout)
        text_format(&flags, " --timeout %g", timeout);
    if (invocation->selection.lane.interrupt_at)
        text_format(&flags, " --interrupt-at %s",
                    shell_quote(arena, invocation->selection.lane.interrupt_at));
    else if (invocation->selection.lane.interrupt)
        text_add(&flags, " --interrupt");
    return (CellOptions){.folder = folder,
                         .timeout = timeout ? timeout : DEFAULT_TIMEOUT,
                         .program = shell_quote(arena, invocation->argv[0]),
                         .suite = &invocation->suite,
                         .repeat_flags = text_string(&flags)};
}

CommandLine cli_command_line(const Invocation *invocation)
{
    Strings words = strings_of(invocation->arena, (const char *const *)invocation->argv);
    return (CommandLine){words, skip_space(cli_lane_flags(invocation))};
}
