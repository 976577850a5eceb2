// `bringup known RUN`: brings each target's known-failures.ini up to date with a run.
#include "suite/known.h"
#include "base/file.h"
#include "base/folder.h"
#include "base/path.h"
#include "cli/outputs.h"
#include "results/known_match.h"
#include "results/read.h"

#include <stdio.h>
#include <string.h>

typedef struct {
    Arena *arena;
    KnownFailures known;
    Strings lines; // of the file; an empty string once taken out
    Text additions;
    size_t added, changed, removed, completed;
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

static void add_setting(Text *text, const char *key, const char *value)
{
    if (value)
        text_format(text, "%s = %s\n", key, value);
}

static void add_description(Text *text, const KnownFailure *failure)
{
    add_setting(text, "cause", failure->cause);
    add_setting(text, "manner", failure->manner);
    add_setting(text, "step", failure->step);
}

// With the lines that continue it. A `line` of 0 is none.
static void remove_setting(Update *update, int line)
{
    for (size_t at = (size_t)line; at && at <= update->lines.count; at++) {
        bool continues = ends_with(first_line(update->arena, update->lines.items[at - 1]), "\\");
        update->lines.items[at - 1] = "";
        if (!continues)
            break;
    }
}

static void describe_again(Update *update, const KnownFailure *failure, const KnownFailure *now)
{
    const int lines[] = {failure->step_line, failure->manner_line, failure->cause_line};
    Text text = {.arena = update->arena};
    int place = 0;
    add_description(&text, now);
    for (size_t i = 0; i < COUNT(lines); i++) {
        remove_setting(update, lines[i]);
        if (lines[i])
            place = lines[i];
    }
    update->lines.items[place - 1] = text_string(&text);
}

static void add_entry(Update *update, const ResultEntry *cell, const KnownFailure *now)
{
    text_format(&update->additions, "[case %s]\nruntime = %s\nroute = %s\n",
                known_spelling(update->arena, cell->name), cell->runtime, cell->route->name);
    add_description(&update->additions, now);
    text_format(&update->additions, "reason = %s\n\n", now->reason);
    update->added++;
}

// An entry for one runtime that names a cause and no manner, as the first release wrote them.
static bool lacks_manner(const KnownFailure *failure)
{
    return failure->runtime && failure->cause && !failure->manner;
}

static void consider(Update *update, const ResultEntry *cell)
{
    const KnownFailure *failure =
        known_find(&update->known, cell->name, cell->runtime, cell->route->name);
    bool is_red = status_is_red(cell->status);
    if (failure && (cell->status == STATUS_PASS || cell->status == STATUS_XPASS))
        remove_section(update, failure);
    if (!is_red && !(failure && cell->status == STATUS_XFAIL))
        return;
    Arena scratch = {0};
    Verdict verdict = result_load(&scratch, cell).verdict;
    KnownFailure now = known_describe(&scratch, &verdict);
    if (!failure) {
        add_entry(update, cell, &now);
    } else if (is_red && known_mismatch(&scratch, failure, &verdict)) {
        describe_again(update, failure, &now);
        update->changed++;
    } else if (verdict.known && lacks_manner(failure) && verdict.failure.stage) {
        now.cause = failure->cause;
        describe_again(update, failure, &now);
        update->completed++;
    }
    arena_free(&scratch);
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
    if (!update.added && !update.changed && !update.removed && !update.completed)
        return true;
    const char *path = format(arena, "%s/targets/%s/known-failures.ini",
                              path_below(here, tree) ? tree : here, target);
    if (!folder_make(path_folder(arena, path), error) ||
        !whole_file_open(arena, &file, path, error))
        return false;
    // A blank line also ends a last line that would be continued.
    const char *kept = strings_join(arena, &update.lines, "");
    bool needs_gap = update.added && *kept && !ends_with(kept, "\n\n");
    fprintf(file.stream, "%s%s%s", kept, needs_gap ? "\n" : "", text_string(&update.additions));
    printf("%s: %zu added, %zu with a new cause, %zu removed", path_shown(arena, path),
           update.added, update.changed, update.removed);
    if (update.completed)
        printf(", %zu given their manner and step", update.completed);
    putchar('\n');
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
