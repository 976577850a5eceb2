// `bringup known RUN`: brings each target's known-failures.ini up to date with a run.
#include "suite/known.h"
#include "base/file.h"
#include "base/folder.h"
#include "base/path.h"
#include "cli/outputs.h"
#include "results/read.h"

#include <stdio.h>
#include <string.h>

typedef struct {
    Arena *arena;
    KnownFailures known;
    Strings lines; // of the file; an empty string once taken out
    Text additions;
    size_t added, changed, removed;
} Update;

static void remove_section(Update *update, const KnownFailure *failure)
{
    bool is_last = failure + 1 == update->known.items + update->known.count;
    size_t end = is_last ? update->lines.count : (size_t)failure[1].line - 1;
    // Comments stay: they may be about what follows.
    for (size_t i = (size_t)failure->line - 1; i < end; i++)
        if (!strchr("#;", *skip_space(update->lines.items[i])) ||
            !*skip_space(update->lines.items[i]))
            update->lines.items[i] = "";
    update->removed++;
}

static void consider(Update *update, const ResultEntry *cell)
{
    Arena *arena = update->arena;
    const KnownFailure *failure =
        known_find(&update->known, cell->name, cell->runtime, cell->route->name);
    bool is_red = status_is_red(cell->status);
    Verdict verdict = is_red ? result_load(arena, cell).verdict : (Verdict){0};
    const char *cause = verdict_label(&verdict), *summary = verdict.explanation.cause.summary;
    if (is_red && !failure) {
        const char *reason = first_line(arena, summary ? summary : cell->reason);
        text_format(&update->additions,
                    "[case %s]\nruntime = %s\nroute = %s\ncause = %s\nreason = %s%s\n\n",
                    cell->name, cell->runtime, cell->route->name, cause, reason,
                    ends_with(reason, "\\") ? "." : "");
        update->added++;
    } else if (is_red && failure->cause && !equal(failure->cause, cause)) {
        update->lines.items[failure->cause_line - 1] = format(arena, "cause = %s\n", cause);
        update->changed++;
    } else if (failure && (cell->status == STATUS_PASS || cell->status == STATUS_XPASS)) {
        remove_section(update, failure);
    }
}

static bool read_lines(Update *update, Error *error)
{
    if (!update->known.path)
        return true;
    char *cursor = file_read_text(update->arena, update->known.path, 1 << 30, error);
    if (!cursor)
        return false;
    for (const char *line; (line = next_line(&cursor));)
        strings_add(&update->lines, format(update->arena, "%s\n", line));
    return true;
}

static bool update_target(Invocation *invocation, const Results *results, const char *target)
{
    Arena *arena = invocation->arena;
    Error *error = &invocation->error;
    const char *here = path_real(arena, "."), *tree = invocation->suite.roots.items[0];
    Update update = {arena, .lines.arena = arena, .additions.arena = arena};
    WholeFile file;
    if (!here)
        return fail(error, "cannot find the current folder; change to one that exists");
    if (!suite_find(&invocation->suite, TARGET, target, error))
        return false;
    if (!known_read(arena, &invocation->suite.roots, target, &update.known, error))
        return false;
    if (!read_lines(&update, error))
        return false;
    for (size_t i = 0; i < results->count; i++)
        if (equal(results->cells[i].target, target))
            consider(&update, &results->cells[i]);
    if (!update.added && !update.changed && !update.removed)
        return true;
    const char *path = format(arena, "%s/targets/%s/known-failures.ini",
                              path_below(here, tree) ? tree : here, target);
    if (!folder_make(path_folder(arena, path), error) ||
        !whole_file_open(arena, &file, path, error))
        return false;
    fprintf(file.stream, "%s%s", strings_join(arena, &update.lines, ""),
            text_string(&update.additions));
    printf("%s: %zu added, %zu with a new cause, %zu removed\n", path_shown(arena, path),
           update.added, update.changed, update.removed);
    return whole_file_commit(&file, error);
}

int command_known(Invocation *invocation)
{
    Strings *targets = &invocation->selection.targets;
    cli_start(invocation,
              (Option[]){{"--target", 't', "TARGETS", "only these targets", .list = targets}, {0}});
    const Strings *operands = &invocation->selection.paths;
    Results results;
    bool good = results_read(invocation->arena,
                             operands->count ? operands->items[0] : outputs_latest(invocation),
                             &results, &invocation->error);
    bool all = !targets->count;
    targets->arena = invocation->arena;
    for (size_t i = 0; i < results.count && all; i++)
        strings_add_once(targets, results.cells[i].target);
    for (size_t i = 0; i < targets->count && good; i++)
        good = update_target(invocation, &results, targets->items[i]);
    results_free(&results);
    return good ? 0 : cli_fail(&invocation->error, EXIT_USAGE);
}
