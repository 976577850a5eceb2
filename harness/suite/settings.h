// Layered key-value settings, and the % substitutions in their values and in RUN lines.
#ifndef SUITE_SETTINGS_H
#define SUITE_SETTINGS_H

#include "base/error.h"
#include "base/json.h"
#include "suite/keys.h"

typedef struct {
    const char *key, *value;
    const char *file; // NULL: set by the harness, and `value` is literal
    int line;
    bool adds; // to the earlier value of the key, in place of replacing it
} Setting;

// Later entries win. In a value, the key's own name means its earlier value.
typedef struct {
    Setting *items;
    size_t count;
} Settings;

// A substitution that is not a setting: "s" for %s, "{output}" for %{output}.
typedef struct {
    const char *name, *value;
    bool is_code; // shell words, and not one word
} Binding;

typedef struct {
    Binding *items;
    size_t count;
} Bindings;

void settings_set(Arena *arena, Settings *settings, Key key, const char *literal);
void settings_add(Arena *arena, Settings *settings, Key key, const char *literal);
// Gives `key` the value of `other`, which must be set.
void settings_use(Arena *arena, Settings *settings, Key key, Key other);
Settings settings_copy(Arena *arena, const Settings *settings);
const Setting *settings_find(const Settings *settings, Key key); // the last; or NULL

// The value with its substitutions made; never NULL. The settings must have passed the check.
const char *settings_get(Arena *arena, const Settings *settings, Key key);
Strings settings_words(Arena *arena, const Settings *settings, Key key);
double settings_number(const Settings *settings, Key key); // 0 if it has none
bool settings_flag(const Settings *settings, Key key);
bool parse_flag(const char *text, bool *flag);

// False, with file and line, if a value has an unknown or circular substitution.
bool settings_check(const Settings *settings, Error *error);

// A shell command with every substitution made, each safely for the quotes around it. `bindings`
// may be NULL. NULL for an unknown %{name}; a % that starts nothing known is left as it is.
const char *substitute(Arena *arena, const char *command, const Settings *settings,
                       const Bindings *bindings, Error *error);
void bind_word(Arena *arena, Bindings *bindings, const char *name, const char *word);
void bind_code(Arena *arena, Bindings *bindings, const char *name, const char *code);

json_t *settings_to_json(const Settings *settings);
Settings settings_from_json(Arena *arena, const json_t *array);

#endif
