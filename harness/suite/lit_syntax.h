// What a current lit does to a RUN line before its plain substitutions: DEFINE:, REDEFINE:, %if,
// and the other spellings of a path.
#ifndef SUITE_LIT_SYNTAX_H
#define SUITE_LIT_SYNTAX_H

#include "suite/case.h"
#include "suite/settings.h"

// Takes a DEFINE: or a REDEFINE: into `defined`. `builtin` are the substitutions that it may hide.
bool lit_define(Arena *arena, const Directive *line, const Bindings *builtin, Bindings *defined,
                Error *error);

// The line with its definitions and conditions resolved; NULL if a %if is malformed.
const char *lit_expand(Arena *arena, const char *line, const Bindings *defined,
                       const Strings *features, Error *error);

// Adds %/s, %{s:real} and their kin, for the paths %s, %S, %p, %t and %T that `bindings` has.
void lit_bind_paths(Arena *arena, Bindings *bindings);

#endif
