#include "cli/report.h"

#include "base/path.h"
#include "cli/outputs.h"
#include "report/files.h"
#include "results/read.h"

#include <string.h>

static const char *started(const Results *run)
{
    return json_get_text(run->about, "started", "");
}

// Runs that started in the same second keep the order of the command line.
static void sink_last_run(Results *runs, size_t count)
{
    for (size_t at = count - 1; at && strcmp(started(&runs[at - 1]), started(&runs[at])) > 0;
         at--) {
        Results later = runs[at - 1];
        runs[at - 1] = runs[at];
        runs[at] = later;
    }
}

static bool is_bystander(const char *path)
{
    return is_file(path) && !starts_with(path_extension(path), ".json");
}

// reports/* names a README too, and the newest run twice, once as `latest`.
static bool read_runs(Arena *arena, const Strings *paths, Results *runs, size_t *count,
                      Error *error)
{
    Strings seen = {.arena = arena};
    for (size_t i = 0; i < paths->count; i++) {
        const char *real = path_real(arena, paths->items[i]);
        if ((real && strings_have(&seen, real)) ||
            (paths->count > 1 && is_bystander(paths->items[i])))
            continue;
        if (real)
            strings_add(&seen, real);
        if (!results_read(arena, paths->items[i], &runs[(*count)++], error))
            return false;
        sink_last_run(runs, *count);
    }
    if (!*count)
        return fail(error, "none of these is a run; give the folders that hold results.json");
    return true;
}

static int write_report(Invocation *invocation, Report report, const Results *baseline,
                        const char *folder)
{
    Arena *arena = invocation->arena;
    const Results *newest = &report.runs[report.run_count - 1];
    Diff changes;
    if (baseline || report.run_count > 1) {
        changes = results_diff(arena, baseline ? baseline : newest - 1, newest, (DiffScope){0});
        report.changes = &changes;
    }
    Journal claim = {.file = -1, .lock = -1};
    if (folder && !outputs_open(invocation, folder, &claim))
        return cli_fail(&invocation->error, EXIT_USAGE);
    folder = folder ? folder : newest->folder;
    bool written = report_write_files(&report, folder, &invocation->error);
    journal_close(&claim);
    if (!written)
        return cli_fail(&invocation->error, EXIT_TROUBLE);
    puts(path_shown(arena, path_join(arena, folder, "matrix.html")));
    return 0;
}

int command_report(Invocation *invocation)
{
    const char *folder = NULL, *baseline_path = NULL;
    const Option table[] = {
        {"--output", 'o', "DIR", "write here, not into the newest run's folder", .text = &folder},
        {"--baseline", 0, "DIR", "show the changes since this run, not since the last but one",
         .text = &baseline_path},
        {0},
    };
    Arena *arena = invocation->arena;
    Error *error = &invocation->error;
    const Strings *paths = &invocation->selection.paths;
    cli_start(invocation, table);
    if (!paths->count) {
        error_set(error, "give the folder of one run or more, as in `bringup report reports/*`");
        return cli_fail(error, EXIT_USAGE);
    }
    Results *runs = arena_alloc(arena, paths->count * sizeof *runs), given = {0};
    size_t count = 0;
    bool opened = read_runs(arena, paths, runs, &count, error);
    if (opened && baseline_path)
        opened = results_read(arena, baseline_path, &given, error);
    const Results *baseline = baseline_path ? &given : NULL;
    int status;
    if (opened)
        status = write_report(invocation, (Report){runs, count, NULL}, baseline, folder);
    else
        status = cli_fail(error, EXIT_USAGE);
    for (size_t i = 0; i < count; i++)
        results_free(&runs[i]);
    results_free(&given);
    return status;
}
