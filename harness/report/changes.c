#include "report/changes.h"

#include "base/shell.h"
#include "report/failure.h"
#include "report/groups.h"

#include <string.h>

// The commit that was tested: the one given, or else that of the runtime's root.
static const char *revision_of(const Results *results, const ResultEntry *cell)
{
    const json_t *lane = results_lane(results, cell->target, cell->runtime);
    return json_get_text(results->about, "revision", json_get_text(lane, "revision", NULL));
}

static const char *bisect_command(Arena *arena, const Contrast *contrast)
{
    const Diff *diff = contrast->diff;
    const Results *before = contrast->before, *after = contrast->after;
    const Change *change = diff->changes;
    if (!diff->of[CHANGE_REGRESSED] || !change || !change->before || !change->after)
        return NULL;
    const char *good = revision_of(before, change->before),
               *bad = revision_of(after, change->after);
    const json_t *lane = results_lane(after, change->after->target, change->after->runtime);
    if (!good || !bad || equal(good, bad))
        return NULL;
    const char *source = result_load(arena, change->after).source;
    Strings words = strings_of(arena, WORDS("bringup", "bisect", "commits",
                                            source ? source : change->after->name, "-t",
                                            change->after->target, "-r", change->after->runtime,
                                            "--repo", json_get_text(lane, "root", "."), "--good",
                                            good, "--bad", bad, "--build", "make"));
    if (json_get_text(lane, "root", NULL))
        strings_add_all(&words,
                        WORDS("--runtime-root", format(arena, "%.*s=%%{root}",
                                                       (int)strcspn(change->after->runtime, ":"),
                                                       change->after->runtime)));
    return shell_join(arena, words.items);
}

static void add_change(Text *out, const Change *change, const Look *look)
{
    Arena *arena = out->arena;
    const ResultEntry *cell = change->after ? change->after : change->before;
    const char *why =
        change->after && change->kind < CHANGE_FIXED ? first_line(arena, cell->reason) : "";
    const char *line = format(arena, "  %s  %s  [%s]  %s%s", cell->target, cell->name,
                              cell->runtime, change->words, *why ? ":" : "");
    look_add_line(out, look, printable(arena, line, strlen(line)),
                  printable(arena, why, strlen(why)));
}

ChangeList changes_to_list(Arena *arena, const Diff *diff, ChangeKind kind, size_t most)
{
    ChangeList list = {0};
    json_t *seen = json_object();
    for (EACH(const Change, change, diff->changes, diff->count)) {
        if (change->kind != kind || list.count == most)
            continue;
        const ResultEntry *cell = change->after ? change->after : change->before;
        if (diff->of[kind] <= SHORT_LIST || !groups_crowds_out(arena, seen, cell))
            *APPEND(arena, list.items, list.count) = *change;
    }
    json_decref(seen);
    return list;
}

void changes_text(Text *out, const Contrast *contrast, size_t most_good, const Look *look)
{
    const Diff *diff = contrast->diff;
    for (ChangeKind kind = 0; kind < CHANGE_COUNT; kind++) {
        ChangeList list = changes_to_list(out->arena, diff, kind,
                                          kind < CHANGE_FIXED ? MOST_CHANGES_LISTED : most_good);
        if (diff->of[kind])
            text_format(out, "%s (%zu)\n", change_name(kind), diff->of[kind]);
        for (EACH(const Change, change, list.items, list.count))
            add_change(out, change, look);
        if (list.count < diff->of[kind])
            text_format(out, "  and %zu more; `bringup diff --json` lists them all\n",
                        diff->of[kind] - list.count);
    }
    for (size_t i = 0; i < diff->versions.count; i++)
        text_format(out, "%s  %s\n", i ? "" : "versions\n", diff->versions.items[i]);
    for (size_t i = 0; i < diff->warnings.count; i++)
        text_format(out, "warning: %s\n", diff->warnings.items[i]);
    text_format(out, "%zu regressed, %zu lost, %zu fixed, %zu added", diff->of[CHANGE_REGRESSED],
                diff->of[CHANGE_LOST], diff->of[CHANGE_FIXED], diff->of[CHANGE_ADDED]);
    static const ChangeKind rarer[] = {CHANGE_NEW_FAILING, CHANGE_NEW_UNRESOLVED, CHANGE_UNMENDED,
                                       CHANGE_FURTHER, CHANGE_MILDER};
    for (size_t i = 0; i < COUNT(rarer); i++)
        if (diff->of[rarer[i]])
            text_format(out, ", %zu %s", diff->of[rarer[i]], change_name(rarer[i]));
    text_add_char(out, '\n');
    const char *command = bisect_command(out->arena, contrast);
    if (command)
        text_format(out, "To find the commit, with your own --build:\n  %s\n", command);
}

json_t *changes_json(Arena *arena, const Contrast *contrast)
{
    const Diff *diff = contrast->diff;
    json_t *json = json_object();
    for (ChangeKind kind = 0; kind < CHANGE_COUNT; kind++)
        json_object_set_new(json, change_name(kind), json_array());
    for (EACH(const Change, change, diff->changes, diff->count)) {
        json_t *cell = result_as_stored(change->after ? change->after : change->before);
        json_set_text(cell, "change", change->words);
        json_set_text(cell, "was", change->before ? status_name(change->before->status) : NULL);
        json_array_append_new(json_object_get(json, change_name(change->kind)), cell);
    }
    json_object_set_new(json, "versions", json_texts(&diff->versions));
    json_object_set_new(json, "warnings", json_texts(&diff->warnings));
    json_set_text(json, "bisect", bisect_command(arena, contrast));
    return json;
}

const char *changes_next(Arena *arena, const Diff *diff, const Results *after, const char *target)
{
    for (EACH(const Change, change, diff->changes, diff->count)) {
        const ResultEntry *cell = change->after;
        if (change->kind >= CHANGE_FIXED || !cell || (target && !equal(cell->target, target)))
            continue;
        const char *repeat = failure_next(arena, after, cell);
        if (repeat)
            return repeat;
    }
    return NULL;
}

static const char *news_key(Arena *arena, const ResultEntry *neighbour, const char *name)
{
    return format(arena, "%s %s %s", neighbour->target, neighbour->runtime, name);
}

json_t *changes_index(Arena *arena, const Diff *diff)
{
    json_t *news = json_object();
    for (EACH(const Change, change, diff->changes, diff->count)) {
        const ResultEntry *cell = change->after;
        if (!cell)
            continue;
        const char *name = cell->is_summed ? result_load(arena, cell).file : cell->name;
        const char *key = news_key(arena, cell, text_or(name, ""));
        if (change->kind < CHANGE_UNMENDED ||
            (change->kind < CHANGE_ADDED && !cell->is_summed && !json_object_get(news, key)))
            json_object_set_new(news, key, json_integer(change->kind));
    }
    return news;
}

ChangeKind changes_kind_of(Arena *arena, const json_t *index, const ResultEntry *neighbour,
                           const char *name)
{
    const json_t *kind = json_object_get(index, news_key(arena, neighbour, name));
    return kind ? (ChangeKind)json_integer_value(kind) : CHANGE_COUNT;
}
