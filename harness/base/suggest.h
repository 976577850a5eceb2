// "Did you mean ...?"
#ifndef BASE_SUGGEST_H
#define BASE_SUGGEST_H

#include "base/error.h"
#include "base/text.h"

// Edits between two words, letter case aside. Swapping two neighbours is one edit.
size_t edit_distance(const char *a, const char *b);

// The candidate that `word` is most likely a slip for, or NULL if none is near.
const char *nearest(const char *word, const Strings *candidates);

// The end of a message: "did you mean 'x'?", or else "choose from: a, b, c".
const char *suggest(Arena *arena, const char *word, const Strings *candidates);

// False, with "unknown WHAT 'WORD'" and such an end, unless `word` is one of the choices.
bool check_choice(Arena *arena, const char *what, const char *word, Strings choices, Error *error);

#endif
