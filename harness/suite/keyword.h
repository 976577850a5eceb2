// Finding a directive's keyword in a line, or something that was meant to be one.
#ifndef SUITE_KEYWORD_H
#define SUITE_KEYWORD_H

#include "suite/case.h"

const char *keyword_text(DirectiveKind kind); // "RUN:", "END."

// The first keyword in `line`, or NULL. Keywords must open a comment or a line, so that the code
// and strings of a plain program mean nothing. With `lit_rules`, lit's own count anywhere.
const char *keyword_find(const char *line, bool lit_rules, DirectiveKind *kind);

// For a line with no keyword: the near miss that opens its comment ("REQUIRE:"), or NULL.
// `script` is the case's RUN lines, which may name check prefixes that look like keywords.
const char *keyword_near_miss(Arena *arena, const char *line, const char *script,
                              DirectiveKind *meant);

#endif
