#include "report/changes.h"

#include "base/shell.h"

#include <string.h>

enum { MOST_LISTED = 100 };

// The commit that was tested: the one given, or else that of the runtime's root.
static const char *revision_of(const Results *results, const ResultEntry *cell)
{
    const json_t *lane = results_lane(results, cell->target, cell->runtime);
    return json_get_text(results->about, "revision", json_get_text(lane, "revision", NULL));
}

static const char *bisect_command(Arena *arena, const Diff *diff, const Results *before,
                                  const Results *after)
{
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

void changes_text(Text *out, const Diff *diff, const Results *before, const Results *after)
{
    for (size_t i = 0, listed = 0; i < diff->count; i++, listed++) {
        const Change *change = &diff->changes[i];
        const ResultEntry *cell = change->after ? change->after : change->before;
        if (!i || change->kind != change[-1].kind) {
            text_format(out, "%s (%zu)\n", change_name(change->kind), diff->of[change->kind]);
            listed = 0;
        }
        const char *why = change->after && change->kind < CHANGE_FIXED
                              ? first_line(out->arena, cell->reason)
                              : "";
        const char *line = format(out->arena, "  %s  %s%s%s  %s%s%s", cell->target, cell->name,
                                  strchr(cell->runtime, ':') ? " " : "",
                                  strchr(cell->runtime, ':') ? cell->runtime : "", change->words,
                                  *why ? ": " : "", why);
        if (listed <= MOST_LISTED)
            text_format(out, "%s\n",
                        listed < MOST_LISTED ? printable(out->arena, line, strlen(line))
                                             : "  and more; --json lists them all");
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
    const char *command = bisect_command(out->arena, diff, before, after);
    if (command)
        text_format(out, "To find the commit, with your own --build:\n  %s\n", command);
}

json_t *changes_json(Arena *arena, const Diff *diff, const Results *before, const Results *after)
{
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
    json_set_text(json, "bisect", bisect_command(arena, diff, before, after));
    return json;
}
