// How a runtime spells the checks of `abi`. It is data: a folder beside its runtime.ini, which
// docs/sweep-languages.md describes.
#ifndef ABI_LANGUAGE_H
#define ABI_LANGUAGE_H

#include "abi/signature.h"
#include "sweep/language_folder.h"

typedef struct {
    LanguageFolder own, c; // the second spells C's side
    const char *name;
    bool has_c_side; // else its checks are all by reflection, and it prints "begin" itself
} AbiLanguage;

// Free its two folders either way.
bool abi_language_load(Arena *arena, const Lane *lane, AbiLanguage *language, Error *error);

// "i32", "pointer", "struct", "void": the type's section. An array has its element's.
const char *abi_type_name(const char *type);

bool abi_language_can_check(Arena *arena, const LanguageFolder *language, const char *signature,
                            Direction direction);

bool abi_language_has(Arena *arena, const LanguageFolder *language, Direction direction);

#endif
