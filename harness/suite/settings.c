#include "suite/settings.h"

#include "base/path.h"
#include "base/shell.h"
#include "base/suggest.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { DEPTH_LIMIT = 200, EXPANSION_LIMIT = 20000, SIZE_LIMIT = 1 << 20 };

// These get their values when %compile or %exec is called.
static const char *const late_names[] = {"sources", "output", "program", "arguments", NULL};

typedef struct {
    Arena *arena;
    const Settings *settings;
    const Bindings *bindings;
    Error *error;
    int depth, expansions;
} Expander;

void settings_set(Arena *arena, Settings *settings, Key key, const char *literal)
{
    *APPEND(arena, settings->items, settings->count) =
        (Setting){.key = key_info(key)->name, .value = literal};
}

void settings_add(Arena *arena, Settings *settings, Key key, const char *literal)
{
    settings_set(arena, settings, key, literal);
    settings->items[settings->count - 1].adds = true;
}

void settings_use(Arena *arena, Settings *settings, Key key, Key other)
{
    if (!settings_find(settings, other))
        return;
    Setting setting = *settings_find(settings, other);
    setting.key = key_info(key)->name;
    *APPEND(arena, settings->items, settings->count) = setting;
}

Settings settings_copy(Arena *arena, const Settings *settings)
{
    Settings twin = {0};
    for (size_t i = 0; i < settings->count; i++)
        *APPEND(arena, twin.items, twin.count) = settings->items[i];
    return twin;
}

static const Setting *find_before(const Settings *settings, const char *key, const Setting *end)
{
    for (size_t i = end ? (size_t)(end - settings->items) : settings->count; i--;)
        if (equal(settings->items[i].key, key))
            return &settings->items[i];
    return NULL;
}

const Setting *settings_find(const Settings *settings, Key key)
{
    return find_before(settings, key_info(key)->name, NULL);
}

static bool is_code(const char *name)
{
    const KeyInfo *key = key_find(name);
    return !key || key->kind == VALUE_CODE || key->kind == VALUE_LIST;
}

static const char *expand(Expander *expander, const char *text, const Setting *owner);

static const char *value_before(Expander *expander, const char *name, const Setting *end)
{
    const Setting *setting = find_before(expander->settings, name, end);
    if (!setting)
        return key_find(name) ? key_find(name)->fallback : "";
    if (expander->depth > DEPTH_LIMIT || ++expander->expansions > EXPANSION_LIMIT) {
        error_set(expander->error, "'%s' is defined in terms of itself; break the circle",
                  key_in_braces(name));
        return NULL;
    }
    expander->depth++;
    const char *earlier = setting->adds ? value_before(expander, name, setting) : "";
    const char *own = NULL;
    if (earlier)
        own = setting->file ? expand(expander, setting->value, setting) : setting->value;
    expander->depth--;
    return own && *earlier ? format(expander->arena, "%s %s", earlier, own) : own;
}

static bool unknown_name(Expander *expander, const char *name)
{
    Strings known = key_names(expander->arena, 0);
    for (size_t i = 0; i < expander->settings->count; i++)
        strings_add_once(&known, key_in_braces(expander->settings->items[i].key));
    strings_add_all(&known, late_names);
    const char *meant = nearest(name, &known);
    return fail(expander->error, "unknown substitution '%%{%s}'; %s", name,
                meant ? format(expander->arena, "did you mean '%%{%s}'?", meant)
                      : "write '%%' for a plain '%'");
}

static bool look_up(Expander *expander, const char *name, const Setting *owner, Binding *found)
{
    if (owner && equal(name, "dir")) {
        *found = (Binding){.value = path_folder(expander->arena, owner->file)};
        return true;
    }
    if (owner && name_index(name, late_names, COUNT(late_names)) < COUNT(late_names)) {
        *found = (Binding){.value = ""};
        return true;
    }
    const char *defined = format(expander->arena, DEFINE_PREFIX "%s", name);
    if (find_before(expander->settings, defined, NULL))
        name = defined;
    else if (!key_find(name))
        return unknown_name(expander, name);
    const Setting *end = owner && equal(name, owner->key) ? owner : NULL;
    *found = (Binding){.value = value_before(expander, name, end), .is_code = is_code(name)};
    return found->value != NULL;
}

// `at` follows a %. Sets the length of the name there, which is 0 if there is none.
static bool match(Expander *expander, const char *at, const Setting *owner, Binding *found,
                  size_t *length)
{
    *length = 0;
    // In a key's value it is that key's folder, whoever uses the key.
    bool is_own_folder = owner && starts_with(at, "{dir}");
    for (size_t i = 0; !is_own_folder && expander->bindings && i < expander->bindings->count; i++) {
        const Binding *each = &expander->bindings->items[i];
        if (starts_with(at, each->name) && strlen(each->name) >= *length) {
            *found = *each;
            *length = strlen(each->name);
        }
    }
    size_t span = *at == '{' ? strspn(at + 1, "abcdefghijklmnopqrstuvwxyz0123456789-") : 0;
    if (*length || !span || at[span + 1] != '}')
        return true;
    *length = span + 2;
    return look_up(expander, copy_bytes(expander->arena, at + 1, span), owner, found);
}

static const char *expand(Expander *expander, const char *text, const Setting *owner)
{
    Text result = {.arena = expander->arena};
    bool in_command = !owner || is_code(owner->key);
    while (*text && result.size < SIZE_LIMIT) {
        Binding found = {0};
        size_t length = 0;
        if (*text == '%' && !match(expander, text + 1, owner, &found, &length))
            return NULL;
        if (!length)
            text_add_char(&result, *text);
        else if (!in_command)
            text_add(&result, found.value);
        else if (found.is_code)
            shell_add_code(&result, found.value);
        else
            shell_add_word(&result, found.value);
        text += starts_with(text, "%%") ? 2 : length + 1;
    }
    if (*text) {
        error_set(expander->error, "this grows past %d bytes once substituted", SIZE_LIMIT);
        return NULL;
    }
    return text_string(&result);
}

const char *settings_get(Arena *arena, const Settings *settings, Key key)
{
    Error ignored; // settings_check() reports a bad value, with its place
    Expander expander = {.arena = arena, .settings = settings, .error = &ignored};
    const char *value = value_before(&expander, key_info(key)->name, NULL);
    return text_or(value, "");
}

Strings settings_words(Arena *arena, const Settings *settings, Key key)
{
    return split_words(arena, settings_get(arena, settings, key));
}

double settings_number(const Settings *settings, Key key)
{
    Arena scratch = {0};
    double number = strtod(settings_get(&scratch, settings, key), NULL);
    arena_free(&scratch);
    return number;
}

bool parse_flag(const char *text, bool *flag)
{
    *flag = strcasecmp(text, "yes") == 0 || strcasecmp(text, "true") == 0;
    return *flag || strcasecmp(text, "no") == 0 || strcasecmp(text, "false") == 0;
}

bool settings_flag(const Settings *settings, Key key)
{
    const Setting *setting = settings_find(settings, key);
    bool flag;
    parse_flag(setting ? setting->value : key_info(key)->fallback, &flag);
    return flag;
}

bool settings_check(const Settings *settings, Error *error)
{
    Arena scratch = {0};
    const Setting *culprit = NULL;
    // A bad name also spoils the values that use it, so blame the one that gets least far.
    int least = EXPANSION_LIMIT * 2;
    for (EACH(const Setting, each, settings->items, settings->count)) {
        Error problem;
        Expander expander = {.arena = &scratch, .settings = settings, .error = &problem};
        if (!each->file || expand(&expander, each->value, each))
            continue;
        if (expander.expansions < least) {
            least = expander.expansions;
            culprit = each;
            error_set_at(error, path_shown(&scratch, each->file), each->line, 0, "%s",
                         problem.text);
        }
    }
    arena_free(&scratch);
    return !culprit;
}

const char *substitute(Arena *arena, const char *command, const Settings *settings,
                       const Bindings *bindings, Error *error)
{
    Expander expander = {
        .arena = arena, .settings = settings, .bindings = bindings, .error = error};
    return expand(&expander, command, NULL);
}

void bind_word(Arena *arena, Bindings *bindings, const char *name, const char *word)
{
    *APPEND(arena, bindings->items, bindings->count) = (Binding){name, word, false};
}

void bind_code(Arena *arena, Bindings *bindings, const char *name, const char *code)
{
    *APPEND(arena, bindings->items, bindings->count) = (Binding){name, code, true};
}

json_t *settings_to_json(const Settings *settings)
{
    json_t *array = json_array();
    for (EACH(const Setting, each, settings->items, settings->count))
        json_array_append_new(array,
                              json_pack("[oooib]", json_bytes(each->key), json_bytes(each->value),
                                        each->file ? json_bytes(each->file) : json_null(),
                                        each->line, each->adds));
    return array;
}

Settings settings_from_json(Arena *arena, const json_t *array)
{
    Settings settings = {0};
    for (size_t i = 0; i < json_array_size(array); i++) {
        const json_t *each = json_array_get(array, i);
        *APPEND(arena, settings.items, settings.count) =
            (Setting){json_get_bytes(arena, json_array_get(each, 0)),
                      json_get_bytes(arena, json_array_get(each, 1)),
                      json_get_bytes(arena, json_array_get(each, 2)),
                      (int)json_integer_value(json_array_get(each, 3)),
                      json_is_true(json_array_get(each, 4))};
    }
    return settings;
}
