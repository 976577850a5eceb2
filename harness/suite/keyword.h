// Finding a directive's keyword in a line.
#ifndef SUITE_KEYWORD_H
#define SUITE_KEYWORD_H

#include "suite/case.h"

const char *keyword_text(DirectiveKind kind); // "RUN:", "END."

// The first keyword in `line`, or NULL. Keywords must open a comment or a line, so that the code
// and strings of a plain program mean nothing. With `lit_rules`, lit's own count anywhere.
const char *keyword_find(const char *line, bool lit_rules, DirectiveKind *kind);

// What follows the spaces and the comment marks that open `line`.
const char *skip_comment_marks(const char *line);

#endif
