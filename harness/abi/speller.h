// Filling in a language's templates for some checks. docs/sweep-languages.md lists the names.
#ifndef ABI_SPELLER_H
#define ABI_SPELLER_H

#include "abi/language.h"
#include "sweep/generator.h"

// `frame` is spelt with the templates of `speaker`, which is `language` or that of C's side. A
// check has a signature for its text, and a Direction for its kind.
const char *abi_spell(Arena *arena, const LanguageFolder *language, const LanguageFolder *speaker,
                      const char *frame, Checks checks, bool is_batch);

bool abi_check_name(Arena *arena, NameUse use, Error *error); // as Grammar.check_name

#endif
