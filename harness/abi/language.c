#include "abi/language.h"

#include "base/file.h"
#include "base/path.h"
#include "base/suggest.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { FRAME_LIMIT = 1 << 20 };

static const Grammar grammar = {
    "abi", KEY_ABI, .patience = 10,
    .settings = "name rounds links-statically symbol-prefix hidden-parameters keeps-handlers "
                "call-lacks callback-lacks invoke-lacks most-callback-parameters also-tries",
    .types = "i8 u8 i16 u16 i32 u32 i64 u64 f32 f64 pointer struct union void long-double i128 "
             "signed-bits "
             "unsigned-bits aligned-i64 aligned-f64 gap packed aligned"};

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
    Strings tries = split_words(arena, language_setting(&language->own, "also-tries"));
    Strings known = split_words(arena, "packed aligned bit-field long-double i128 nested resumed");
    for (size_t i = 0; i < tries.count; i++)
        if (!check_choice(arena, "word in also-tries", tries.items[i], known, error))
            return fail_at(error, path_shown(arena, language->own.path), 1, 1, "%s", error->text);
    language->name = language_setting(&language->own, "name");
    if (!*language->name)
        language->name = lane->runtime->name;
    const char *native = path_join(arena, folder, "native.in");
    if (!path_exists(native))
        return true;
    language->native_frame = file_read_text(arena, native, FRAME_LIMIT, error);
    return language->native_frame != NULL;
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
    if (!language_text(language, "spelling", format(arena, "check.%s", way)))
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
