// How a runtime spells the checks of `abi`. It is data: a folder beside its runtime.ini, which
// docs/sweep-languages.md describes.
#ifndef ABI_LANGUAGE_H
#define ABI_LANGUAGE_H

#include "abi/signature.h"
#include "suite/lane.h"

// What a release of the runtime is known to get wrong.
typedef struct {
    const char *matches; // a POSIX extended expression, for the line that describes a failed check
    const char *reason;
} KnownMistake;

typedef struct AbiLanguage {
    const char *name, *extension, *comment;
    const char *frame;        // program.in
    const char *native_frame; // native.in, which follows C's side; or NULL
    json_t *templates;        // by "SECTION KEY"
    KnownMistake *known;
    size_t known_count;
    struct AbiLanguage *c; // spells C's side; NULL in that language itself
} AbiLanguage;

// Free it either way.
bool abi_language_load(Arena *arena, const Lane *lane, AbiLanguage *language, Error *error);
void abi_language_free(AbiLanguage *language);

// `section` is "language", "spelling" or the name of a type. NULL if the key is not there.
const char *abi_template(const AbiLanguage *language, const char *section, const char *key);
const char *abi_setting(const AbiLanguage *language, const char *key); // "" if it is not set
bool abi_flag(const AbiLanguage *language, const char *key);

// "i32", "pointer", "struct", "void": the type's section. An array has its element's.
const char *abi_type_name(const char *type);

bool abi_language_can_check(Arena *arena, const AbiLanguage *language, const char *signature,
                            Direction direction);

#endif
