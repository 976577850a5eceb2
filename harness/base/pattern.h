// POSIX extended regular expressions, as users write them.
#ifndef BASE_PATTERN_H
#define BASE_PATTERN_H

#include "base/error.h"

#include <regex.h>

// False if it is malformed, or is one on which regcomp() or regexec() might take minutes: longer
// than 2,000 characters once its {N} are written out, or with a back-reference.
bool pattern_compile(regex_t *regex, const char *pattern, int flags);

bool pattern_check(const char *pattern, Error *error);       // says why it would not compile
bool pattern_matches(const char *pattern, const char *text); // ^ and $ match at each line

#endif
