// Tcl's lists, in which DejaGnu's directives are written.
#ifndef SUITE_TCL_H
#define SUITE_TCL_H

#include "base/text.h"

// The } that closes the { at `open`; NULL if there is none.
const char *tcl_closing_brace(const char *open);

// The words, without their braces or quotes. Outside braces, backslashes are resolved.
Strings tcl_words(Arena *arena, const char *list);

#endif
