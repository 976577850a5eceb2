// Comments in a language's source, which hold a case's script and its C.
#ifndef SWEEP_COMMENT_H
#define SWEEP_COMMENT_H

#include "sweep/language_folder.h"

const char *commented(Arena *arena, const LanguageFolder *language, const char *text);

// The same for C, which the command of uncommenting_c() takes out of the case again, as native.c.
const char *commented_c(Arena *arena, const LanguageFolder *language, const char *text);
const char *uncommenting_c(Arena *arena, const LanguageFolder *language);

#endif
