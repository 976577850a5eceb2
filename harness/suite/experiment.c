#include "suite/experiment.h"

#include "base/pattern.h"
#include "base/suggest.h"
#include "suite/expression.h"

static const char keys[] =
    "when imports change cflags libs options environment stack-size cause summary "
    "fix refines emulator variant settle reports decisive";
static const char switches[] =
    "mends-build broad universal on-suspicion proves refutes finds-corruption portable";

bool remedy_check_entry(Arena *arena, const IniEntry *entry, Error *error)
{
    Strings known = split_words(arena, format(arena, "%s %s", keys, switches));
    Strings flags = split_words(arena, switches);
    if (!entry->key && !*entry->argument)
        return fail(error, "an experiment needs a name, as in [experiment no-inlining]");
    if (!entry->key)
        return true;
    if (!strings_have(&known, entry->key))
        return fail(error, "an experiment has no key '%s'; %s", entry->key,
                    suggest(arena, entry->key, &known));
    if (equal(entry->key, "when"))
        return expression_check(entry->value, NULL, error);
    if (equal(entry->key, "reports") || equal(entry->key, "decisive"))
        return pattern_check(entry->value, error);
    if (equal(entry->key, "stack-size") && !parse_number(entry->value, &(double){0}))
        return fail(error, "'stack-size' needs a number of MiB, not '%s'", entry->value);
    if (strings_have(&flags, entry->key) && !parse_flag(entry->value, &(bool){0}))
        return fail(error, "'%s' needs yes or no, not '%s'", entry->key, entry->value);
    return true;
}

static const char *text_under(const Ini *ini, size_t heading, const char *key, const char *fallback)
{
    return text_or(ini_value_under(ini, heading, key), fallback);
}

static Remedy read_remedy(Arena *arena, const Ini *ini, size_t heading)
{
    const char *name = ini->entries[heading].argument;
    Remedy remedy = {.name = name,
                     .change = text_under(ini, heading, "change", format(arena, "with %s", name)),
                     .cflags = text_under(ini, heading, "cflags", ""),
                     .libs = text_under(ini, heading, "libs", ""),
                     .options = text_under(ini, heading, "options", ""),
                     .environment = text_under(ini, heading, "environment", ""),
                     .causes = split_words(arena, ini_value_under(ini, heading, "cause")),
                     .imports = split_words(arena, ini_value_under(ini, heading, "imports")),
                     .fix = ini_value_under(ini, heading, "fix"),
                     .refines = split_words(arena, ini_value_under(ini, heading, "refines")),
                     .emulator = text_under(ini, heading, "emulator", ""),
                     .variant = ini_value_under(ini, heading, "variant"),
                     .settle = text_under(ini, heading, "settle", "try its fix"),
                     .reports = ini_value_under(ini, heading, "reports"),
                     .decisive = ini_value_under(ini, heading, "decisive")};
    remedy.summary =
        text_under(ini, heading, "summary", format(arena, "it passes when %s", remedy.change));
    parse_number(text_under(ini, heading, "stack-size", "0"), &remedy.stack_size);
    parse_flag(text_under(ini, heading, "mends-build", "no"), &remedy.mends_build);
    parse_flag(text_under(ini, heading, "broad", "no"), &remedy.is_broad);
    parse_flag(text_under(ini, heading, "universal", "no"), &remedy.is_universal);
    parse_flag(text_under(ini, heading, "on-suspicion", "no"), &remedy.is_on_suspicion);
    parse_flag(text_under(ini, heading, "proves", "yes"), &remedy.proves);
    parse_flag(text_under(ini, heading, "refutes", "no"), &remedy.refutes);
    parse_flag(text_under(ini, heading, "finds-corruption", "no"), &remedy.finds_corruption);
    parse_flag(text_under(ini, heading, "portable", "no"), &remedy.is_portable);
    return remedy;
}

static void drop_named(Remedies *remedies, const char *name)
{
    size_t kept = 0;
    for (size_t i = 0; i < remedies->count; i++)
        if (!equal(remedies->items[i].name, name))
            remedies->items[kept++] = remedies->items[i];
    remedies->count = kept;
}

static void add_remedies(Arena *arena, const Definition *definition, const Strings *features,
                         Remedies *remedies)
{
    for (EACH(const Ini, ini, definition->files, definition->file_count))
        for (size_t i = 0; i < ini->count; i++) {
            if (ini->entries[i].key || !equal(ini->entries[i].section, "experiment"))
                continue;
            const char *when = ini_value_under(ini, i, "when");
            drop_named(remedies, ini->entries[i].argument);
            if (!when || expression_holds(when, features))
                *APPEND(arena, remedies->items, remedies->count) = read_remedy(arena, ini, i);
        }
}

Remedies lane_remedies(Arena *arena, const Lane *lane)
{
    Remedies remedies = {0};
    add_remedies(arena, lane->target, &lane->features, &remedies);
    add_remedies(arena, lane->runtime, &lane->features, &remedies);
    return remedies;
}

static void add_words(Arena *arena, Lane *lane, Key key, const char *words)
{
    if (!*words)
        return;
    // Words that do not substitute are taken as they stand, and the trial then shows what is wrong.
    const char *whole = substitute(arena, words, &lane->settings, NULL, &(Error){0});
    settings_add(arena, &lane->settings, key, whole ? whole : words);
}

Lane lane_with_remedy(Arena *arena, const Lane *lane, const Remedy *remedy)
{
    Lane changed = *lane;
    changed.settings = settings_copy(arena, &lane->settings);
    add_words(arena, &changed, KEY_LAST_CFLAGS, remedy->cflags);
    add_words(arena, &changed, KEY_LIBS, remedy->libs);
    add_words(arena, &changed, KEY_OPTIONS, remedy->options);
    add_words(arena, &changed, KEY_ENVIRONMENT, remedy->environment);
    add_words(arena, &changed, KEY_EMULATOR, remedy->emulator);
    return changed;
}
