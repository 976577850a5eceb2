#include "abi/language.h"

#include "abi/speller.h"
#include "base/path.h"
#include "base/suggest.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static bool check_setting(Arena *arena, const IniEntry *entry, Error *error)
{
    Strings tries = split_words(arena, equal(entry->key, "also-tries") ? entry->value : "");
    Strings known = split_words(arena, "packed aligned bit-field long-double i128 nested resumed");
    for (size_t i = 0; i < tries.count; i++)
        if (!check_choice(arena, "word in also-tries", tries.items[i], known, error))
            return false;
    return true;
}

static const Grammar grammar = {
    "abi",
    KEY_ABI,
    .patience = 10,
    .settings = "name rounds links-statically symbol-prefix hidden-parameters keeps-handlers "
                "call-lacks callback-lacks invoke-lacks most-callback-parameters also-tries",
    .types = "i8 u8 i16 u16 i32 u32 i64 u64 f32 f64 pointer struct union void long-double i128 "
             "signed-bits "
             "unsigned-bits aligned-i64 aligned-f64 gap packed aligned",
    .check_setting = check_setting,
    .check_name = abi_check_name};

bool abi_language_has(Arena *arena, const LanguageFolder *language, Direction direction)
{
    const char *key = format(arena, "check.%s", direction_name(direction));
    return *text_or(language_text(language, "spelling", key), "");
}

// A word of also-tries that has nothing to go with it would try nothing.
static bool check_tries(Arena *arena, const LanguageFolder *language, Error *error)
{
    Strings tries = split_words(arena, language_setting(language, "also-tries"));
    for (EACH(const char *, word, tries.items, tries.count)) {
        bool is_direction = equal(*word, "nested") || equal(*word, "resumed");
        const char *type = equal(*word, "bit-field") ? "signed-bits" : *word;
        const char *key = format(arena, "check.%s", *word);
        if (is_direction ? !language_text(language, "spelling", key)
                         : !language_text(language, type, "name"))
            return fail_at(error, path_shown(arena, language->path), 1, 1,
                           "also-tries has '%s', which needs %s; add that", *word,
                           is_direction ? key : format(arena, "a name in [type %s]", type));
    }
    return true;
}

bool abi_language_load(Arena *arena, const Lane *lane, AbiLanguage *language, Error *error)
{
    *language = (AbiLanguage){0};
    const char *folder = language_folder_find(arena, lane, &grammar, error);
    const char *c = path_join(arena, lane_get(arena, lane, KEY_INSTALLED), "platform/abi");
    if (!folder || !language_folder_load(arena, lane, &grammar, c, NULL, &language->c, error))
        return false;
    const char *base = equal(language->c.extension, ".c") ? language->c.path : NULL;
    if (!language_folder_load(arena, lane, &grammar, folder, base, &language->own, error))
        return false;
    language->name = language_setting(&language->own, "name");
    if (!*language->name)
        language->name = lane->runtime->name;
    language->has_c_side = abi_language_has(arena, &language->own, RUNTIME_CALLS_C) ||
                           abi_language_has(arena, &language->own, C_CALLS_BACK);
    return check_tries(arena, &language->own, error);
}

const char *abi_type_name(const char *type)
{
    if (isdigit((unsigned char)*type))
        type++;
    if (type_is_aggregate(type))
        return *type == '{' ? "struct" : "union";
    return letter_for(*type)->name;
}

// What the language would need for the character at `at` of a signature; NULL if nothing.
static const char *feature_at(const char *at)
{
    if (*at == '.')
        return "variadic";
    if (isdigit((unsigned char)*at))
        return at[1] == 'p' ? "pointer-array" : "array";
    return strchr(" })v", *at) ? NULL : abi_type_name(at);
}

bool abi_language_can_check(Arena *arena, const LanguageFolder *language, const char *signature,
                            Direction direction)
{
    const char *way = direction_name(direction);
    const char *like = direction_is_callback(direction) ? direction_name(C_CALLS_BACK) : way;
    Strings lacks = split_words(arena, language_setting(language, format(arena, "%s-lacks", like)));
    Strings tries = split_words(arena, language_setting(language, "also-tries"));
    if (direction > RUNTIME_INVOKES && !strings_have(&tries, way))
        return false;
    if (!abi_language_has(arena, language, direction))
        return false;
    for (const char *at = signature; *at; at++) {
        const char *feature = feature_at(at);
        if (!feature)
            continue;
        bool is_type = *at != '.' && !isdigit((unsigned char)*at);
        const char *rare = is_type ? letter_for(*at)->feature : NULL;
        if (rare && (!strings_have(&tries, rare) || strings_have(&lacks, rare)))
            return false;
        if (strings_have(&lacks, feature) || (is_type && !language_text(language, feature, "name")))
            return false;
    }
    if (type_is_aggregate(signature) && strings_have(&lacks, "struct-result"))
        return false;
    size_t most = strtoul(language_setting(language, "most-callback-parameters"), NULL, 10);
    return !direction_is_callback(direction) || !most ||
           signature_parse(arena, signature).parameters.count <= most;
}
