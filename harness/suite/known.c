#include "suite/known.h"

#include "base/path.h"
#include "base/suggest.h"

#include <stdlib.h>
#include <string.h>

const char *known_spelling(Arena *arena, const char *text)
{
    const char *shown = printable(arena, text, strlen(text));
    Text line = {.arena = arena};
    for (const char *at = shown; *at; at++) {
        bool is_trimmed = (*at == ' ' || *at == '\t') && (at == shown || !at[1]);
        if (*at == '\n' || is_trimmed || (*at == '\\' && !at[1]))
            text_format(&line, "\\x%02x", (unsigned)*at);
        else
            text_add_char(&line, *at);
    }
    return text_string(&line);
}

static bool take_entry(Arena *arena, const IniEntry *entry, KnownFailures *known, Error *error)
{
    const char *manners[] = {"wrong", "build", "limit", "crash", "hang"};
    Strings choices = {.items = manners, .count = COUNT(manners)};
    if (equal(entry->key, "manner") && !check_choice(arena, "manner", entry->value, choices, error))
        return false;
    if (!equal(entry->section, "case") || !*entry->argument)
        return fail(error, "expected a heading such as [case boot/output.c]");
    if (!entry->key) {
        *APPEND(arena, known->items, known->count) =
            (KnownFailure){known_spelling(arena, entry->argument), .reason = "no reason is given",
                           .line = entry->line, .heading = (size_t)(entry - known->file.entries)};
        return true;
    }
    KnownFailure *failure = &known->items[known->count - 1];
    const char *keys[] = {"runtime", "route",  "cause",  "manner", "signal",
                          "step",    "answer", "reason", "tests",  "occurrence"};
    const char **fields[] = {&failure->runtime, &failure->route,  &failure->cause,
                             &failure->manner,  &failure->signal, &failure->step,
                             &failure->answer,  &failure->reason};
    if (!check_choice(arena, "key", entry->key, (Strings){arena, keys, COUNT(keys), 0}, error))
        return false;
    size_t *counts[] = {&failure->tests, &failure->occurrence};
    size_t at = (size_t)name_index(entry->key, keys, COUNT(keys));
    int least = equal(entry->key, "occurrence") ? 1 : 0;
    double count;
    if (at < COUNT(fields))
        *fields[at] = entry->value;
    else if (!parse_number(entry->value, &count) || count < least || count > 1e9 ||
             count != (int)count)
        return fail(error, "'%s' needs a whole number from %d up, not '%s'", entry->key, least,
                    entry->value);
    else
        *counts[at - COUNT(fields)] = (size_t)count;
    return true;
}

static int compare_entries(const void *first, const void *second)
{
    const KnownFailure *a = *(const KnownFailure *const *)first;
    const KnownFailure *b = *(const KnownFailure *const *)second;
    int order = strcmp(a->name, b->name);
    return order ? order : a->line - b->line;
}

bool known_read(Arena *arena, const Strings *roots, const char *target, KnownFailures *known,
                Error *error)
{
    *known = (KnownFailures){0};
    for (size_t i = 0; i < roots->count && !known->path; i++) {
        const char *path =
            format(arena, "%s/targets/%s/known-failures.ini", roots->items[i], target);
        known->path = is_file(path) ? path : NULL;
    }
    Ini ini = {0};
    if (known->path && !ini_read_long(arena, known->path, &ini, error))
        return false;
    known->file = ini;
    for (size_t i = 0; i < ini.count; i++)
        if (!take_entry(arena, &ini.entries[i], known, error))
            return fail_at(error, path_shown(arena, ini.path), ini.entries[i].line,
                           ini.entries[i].column, "%s", error->text);
    known->by_name = arena_alloc(arena, (known->count + 1) * sizeof(const KnownFailure *));
    for (size_t i = 0; i < known->count; i++)
        known->by_name[i] = &known->items[i];
    qsort(known->by_name, known->count, sizeof(const KnownFailure *), compare_entries);
    return true;
}

size_t known_first_from(const KnownFailures *known, const char *name)
{
    size_t low = 0, high = known->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (strcmp(known->by_name[middle]->name, name) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

const KnownFailure *known_find(const KnownFailures *known, const char *name, const char *runtime,
                               const char *route)
{
    if (!known->count)
        return NULL;
    Arena scratch = {0};
    const char *spelt = known_spelling(&scratch, name);
    const KnownFailure *found = NULL;
    for (size_t i = known_first_from(known, spelt); i < known->count && !found; i++) {
        const KnownFailure *each = known->by_name[i];
        if (!equal(each->name, spelt))
            break;
        if ((!each->runtime || equal(each->runtime, runtime)) &&
            (!each->route || equal(each->route, route)))
            found = each;
    }
    arena_free(&scratch);
    return found;
}
