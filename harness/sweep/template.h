// Templates, in which ${name} and $1 stand for text, $$ for a dollar sign, and ${space} for
// a space.
#ifndef SWEEP_TEMPLATE_H
#define SWEEP_TEMPLATE_H

#include "base/text.h"

// NULL for a name that it does not know, which then stays as it is written.
typedef const char *TemplateLookup(const void *context, const char *name);

// A text of several lines is indented as far as the line on which it starts. A line that held only
// a name, which stood for nothing, is left out.
const char *template_fill(Arena *arena, const char *template, TemplateLookup *look_up,
                          const void *context);

// What it refers to, with any digit's dollar sign: "type.name", "$1".
Strings template_names(Arena *arena, const char *template);

bool text_uses_word(const char *text, const char *word);

// The last step for a standalone program. A line that has ${if WORD} in it stays, without that, only
// if a later line uses the word. The gaps that empty names have left are closed.
const char *template_tidy(Arena *arena, const char *text);

// A value is one line of its INI file, so \n in it stands for a line break.
const char *template_from_value(Arena *arena, const char *value);

#endif
