// The keys that a language's [spelling] may have, and the names that each template may use.
#ifndef CODEGEN_VOCABULARY_H
#define CODEGEN_VOCABULARY_H

#include "sweep/language_folder.h"

#define TYPE_NAMES                                                                                 \
    "i8 u8 i16 u16 i32 u32 i64 u64 f32 f64 i8x16 u8x16 i16x8 u16x8 i32x4 u32x4 i64x2 u64x2 f32x4 " \
    "f64x2"

// As Grammar.check_spelling and Grammar.check_name.
bool vocabulary_check_key(Arena *arena, const char *key, Error *error);
bool vocabulary_check_name(Arena *arena, NameUse use, Error *error);
const char *vocabulary_needs(const char *key);

#endif
