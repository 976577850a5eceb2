// `bringup known RUN`: brings each target's known-failures.ini up to date with a run.
#include "suite/known.h"
#include "base/file.h"
#include "base/folder.h"
#include "base/path.h"
#include "cli/outputs.h"
#include "judge/expectation.h"
#include "results/read.h"

#include <stdio.h>
#include <string.h>

enum { MESSAGE_LIMIT = 200 };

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

static void add_description(Text *text, const char *cause, const Verdict *verdict)
{
    const Failure *failure = &verdict->failure;
    add_setting(text, "cause", cause);
    add_setting(text, "manner", manner_name(failure->manner));
    if (!equal(cause, failure->signal))
        add_setting(text, "signal", failure->signal);
    add_setting(text, "step", known_step(text->arena, verdict));
    if (failure->occurrence)
        text_format(text, "occurrence = %zu\n", failure->occurrence);
    add_setting(text, "answer", failure->answer);
    if (failure->tests)
        text_format(text, "tests = %zu\n", failure->tests);
}

static const char *cause_of(const Result *result)
{
    const Failure *failure = &result->verdict.failure;
    if (result->explanation.cause.id)
        return result->explanation.cause.id;
    if (failure->signal)
        return failure->signal;
    return failure->manner == MANNER_HANG ? "timeout" : "none";
}

// The cause; or the reason, with the first line of the output that reports an error or else its last.
static const char *reason_of(Arena *arena, const Result *result)
{
    const Verdict *verdict = &result->verdict;
    const char *reason = result->explanation.cause.summary, *message = "";
    Strings lines = split(arena, verdict->output, "\n");
    for (size_t i = 0; i < lines.count && !strstr(message, "error:"); i++)
        if (*skip_space(lines.items[i]))
            message = first_line(arena, lines.items[i]);
    if (verdict->known)
        reason = verdict->because;
    if (!reason)
        reason = format(arena, "%s%s%.*s%s", first_line(arena, text_or(verdict->reason, "")),
                        *message ? ": " : "", MESSAGE_LIMIT, message,
                        strlen(message) > MESSAGE_LIMIT ? "..." : "");
    return known_spelling(arena, first_line(arena, reason));
}

// With the lines that continue it.
static void remove_setting(Update *update, int line)
{
    for (size_t at = (size_t)line; at <= update->lines.count; at++) {
        bool continues = ends_with(first_line(update->arena, update->lines.items[at - 1]), "\\");
        update->lines.items[at - 1] = "";
        if (!continues)
            break;
    }
}

static void describe_again(Update *update, const KnownFailure *failure, const char *cause,
                           const Verdict *verdict)
{
    Strings keys = split_words(update->arena, "cause manner signal step occurrence answer tests");
    const Ini *file = &update->known.file;
    int place = 0;
    for (size_t i = failure->heading + 1; i < file->count && file->entries[i].key; i++) {
        if (!strings_have(&keys, file->entries[i].key))
            continue;
        remove_setting(update, file->entries[i].line);
        if (!place)
            place = file->entries[i].line;
    }
    if (!place)
        place = failure->line;
    Text text = {.arena = update->arena};
    text_add(&text, update->lines.items[place - 1]);
    add_description(&text, cause, verdict);
    update->lines.items[place - 1] = text_string(&text);
}

static void add_entry(Update *update, const Result *result)
{
    text_format(&update->additions, "[case %s]\nruntime = %s\nroute = %s\n",
                known_spelling(update->arena, result->name), result->runtime, result->route->name);
    add_description(&update->additions, cause_of(result), &result->verdict);
    text_format(&update->additions, "reason = %s\n\n", reason_of(update->arena, result));
    update->added++;
}

// One that names its runtime and its cause was written by this command, and so can be made exact.
static bool is_ours(const KnownFailure *failure)
{
    return failure && failure->runtime && failure->cause;
}

static bool says_too_little(const KnownFailure *entry, const Failure *failure)
{
    return !entry->manner || (failure->stage && !entry->step) ||
           (failure->occurrence && !entry->occurrence) || (failure->answer && !entry->answer) ||
           (failure->tests && !entry->tests) ||
           (failure->signal && !entry->signal && !equal(entry->cause, failure->signal));
}

static const KnownFailure *entry_of(const Update *update, const char *name, const Result *result)
{
    return name ? known_find(&update->known, name, result->runtime, result->route->name) : NULL;
}

// An entry of ours for a holder gives way to one for each part that it excused.
static void consider(Update *update, const Result *result)
{
    const KnownFailure *entry = entry_of(update, result->name, result);
    const Verdict *verdict = &result->verdict;
    bool is_red = status_is_red(verdict->status);
    bool is_excused = verdict->status == STATUS_XFAIL && verdict->known;
    if (verdict->follows_parts) {
        if (is_ours(entry))
            remove_section(update, entry);
    } else if (!entry) {
        if (is_red || (is_excused && is_ours(entry_of(update, result->file, result))))
            add_entry(update, result);
    } else if (verdict->status == STATUS_PASS || verdict->status == STATUS_XPASS) {
        remove_section(update, entry);
    } else if (is_red) {
        Expectation expectation = expectation_of_entry(entry);
        if (!expectation_mismatch(update->arena, &expectation, verdict))
            return;
        describe_again(update, entry, cause_of(result), verdict);
        update->changed++;
    } else if (is_excused && is_ours(entry) && says_too_little(entry, &verdict->failure)) {
        describe_again(update, entry, entry->cause, verdict);
        update->completed++;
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
    for (EACH(const ResultEntry, cell, results->cells, results->count)) {
        if (!equal(cell->target, target))
            continue;
        Arena scratch = {0};
        Result result = result_load(&scratch, cell);
        consider(&update, &result);
        arena_free(&scratch);
    }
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
    printf("%s: %zu added, %zu changed, %zu removed", path_shown(arena, path), update.added,
           update.changed, update.removed);
    if (update.completed)
        printf(", %zu made exact", update.completed);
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
