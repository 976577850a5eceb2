#include "suite/known.h"

#include "base/path.h"
#include "base/suggest.h"

static bool take_entry(Arena *arena, const IniEntry *entry, KnownFailures *known, Error *error)
{
    if (!equal(entry->section, "case") || !*entry->argument)
        return fail(error, "expected a heading such as [case boot/output.c]");
    if (!entry->key)
        *APPEND(arena, known->items, known->count) =
            (KnownFailure){entry->argument, .reason = "no reason is given", .line = entry->line};
    KnownFailure *failure = &known->items[known->count - 1];
    const char **fields[] = {&failure->runtime, &failure->route, &failure->cause, &failure->reason};
    Strings keys = split_words(arena, "runtime route cause reason");
    for (size_t i = 0; i < keys.count; i++)
        if (equal(entry->key, keys.items[i]))
            *fields[i] = entry->value;
    if (equal(entry->key, "cause"))
        failure->cause_line = entry->line;
    if (entry->key && !strings_have(&keys, entry->key))
        return fail(error, "unknown key '%s'; %s", entry->key, suggest(arena, entry->key, &keys));
    return true;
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
    if (known->path && !ini_read(arena, known->path, &ini, error))
        return false;
    for (size_t i = 0; i < ini.count; i++)
        if (!take_entry(arena, &ini.entries[i], known, error))
            return fail_at(error, path_shown(arena, ini.path), ini.entries[i].line,
                           ini.entries[i].column, "%s", error->text);
    return true;
}

const KnownFailure *known_find(const KnownFailures *known, const char *name, const char *runtime,
                               const char *route)
{
    for (size_t i = 0; i < known->count; i++) {
        const KnownFailure *each = &known->items[i];
        if (equal(each->name, name) && (!each->runtime || equal(each->runtime, runtime)) &&
            (!each->route || equal(each->route, route)))
            return each;
    }
    return NULL;
}
