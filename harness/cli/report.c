#include "base/path.h"
#include "cli/outputs.h"
#include "report/files.h"
#include "results/read.h"

#include <string.h>

typedef struct {
    const char *path, *started;
} Night;

// Only the two newest runs are held whole.
typedef struct {
    Results shown, previous; // one that has not been read has no `about`
    PastRun *past;           // oldest first
    size_t past_count;
} Nights;

// Runs that started in the same second keep the order of the command line.
static void sink_last(Night *nights, size_t count)
{
    for (size_t at = count - 1; at && strcmp(nights[at - 1].started, nights[at].started) > 0;
         at--) {
        Night later = nights[at - 1];
        nights[at - 1] = nights[at];
        nights[at] = later;
    }
}

static bool is_bystander(const char *path)
{
    return is_file(path) && !starts_with(path_extension(path), ".json");
}

// reports/* names a README too, and the newest run twice, once as `latest`.
static size_t list_nights(Arena *arena, const Strings *paths, Night *nights)
{
    Strings seen = {.arena = arena};
    size_t count = 0;
    for (size_t i = 0; i < paths->count; i++) {
        const char *path = paths->items[i], *real = path_real(arena, path);
        if ((real && strings_have(&seen, real)) || (paths->count > 1 && is_bystander(path)))
            continue;
        if (real)
            strings_add(&seen, real);
        nights[count++] = (Night){path, results_read_start(arena, path)};
        sink_last(nights, count);
    }
    return count;
}

static bool read_or_warn(Arena *arena, const char *path, Results *run)
{
    Error error;
    if (results_read(arena, path, run, &error))
        return true;
    fprintf(stderr, "warning: %s is left out: %s\n", path, error.text);
    results_free(run);
    return false;
}

// Fills in the history from its newest end.
static void read_past(Arena *arena, const Night *list, size_t count, Nights *nights)
{
    Results shown = results_shown(arena, &nights->shown);
    Matrix matrix = matrix_make(arena, &shown);
    PastRun *oldest = (PastRun *)arena_alloc(arena, (count + 1) * sizeof *oldest) + count;
    while (count--) {
        Arena scratch = {0};
        Results passing = {0};
        bool is_previous = !nights->previous.about;
        Results *run = is_previous ? &nights->previous : &passing;
        if (read_or_warn(is_previous ? arena : &scratch, list[count].path, run)) {
            *--oldest = history_summarise(arena, &shown, &matrix, run);
            nights->past_count++;
        }
        results_free(&passing);
        arena_free(&scratch);
    }
    nights->past = oldest;
}

static bool read_nights(Arena *arena, const Strings *paths, Nights *nights, Error *error)
{
    Night *list = arena_alloc(arena, paths->count * sizeof *list);
    size_t count = list_nights(arena, paths, list);
    if (count == 1)
        return results_read(arena, list->path, &nights->shown, error);
    while (count && !nights->shown.about)
        read_or_warn(arena, list[--count].path, &nights->shown);
    if (!nights->shown.about)
        return fail(error, "none of these is a run; give the folders that hold results.json");
    read_past(arena, list, count, nights);
    return true;
}

static int write_report(Invocation *invocation, const Nights *nights, const Results *baseline,
                        const char *folder)
{
    Arena *arena = invocation->arena;
    const Results *newest = &nights->shown;
    Results shown = results_shown(arena, newest);
    Report report = {&shown, nights->past, nights->past_count, NULL};
    Diff changes;
    if (baseline->about) {
        changes = results_diff(arena, baseline, newest, (DiffScope){0});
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
    Nights nights = {0};
    Results given = {0};
    bool opened = read_nights(arena, paths, &nights, error);
    if (opened && baseline_path)
        opened = results_read(arena, baseline_path, &given, error);
    const Results *baseline = baseline_path ? &given : &nights.previous;
    int status;
    if (opened)
        status = write_report(invocation, &nights, baseline, folder);
    else
        status = cli_fail(error, EXIT_USAGE);
    results_free(&nights.shown);
    results_free(&nights.previous);
    results_free(&given);
    return status;
}
