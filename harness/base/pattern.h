// POSIX extended regular expressions, as users write them.
#ifndef BASE_PATTERN_H
#define BASE_PATTERN_H

#include "base/error.h"
#include "base/text.h"

#include <regex.h>

// False if it is malformed, or is one on which regcomp() or regexec() might take minutes: longer
// than 2,000 characters once its {N} are written out, with a back-reference, or not compiled in 2 s.
// Use the result on short texts only, such as names: nothing can stop regexec().
bool pattern_compile(regex_t *regex, const char *pattern, int flags);

// Says why it would not compile, or that compiling it takes too long.
bool pattern_check(const char *pattern, Error *error);

typedef enum { MATCH_FOUND, MATCH_NONE, MATCH_UNFINISHED } Match;

// Looks in each of `texts`, up to the NULL; ^ and $ match at each line. It gives up after `seconds`,
// on an interrupt, and where it would need too much memory.
Match pattern_search(const char *pattern, const char *const *texts, double seconds);

// The same, but for each text that matches, it adds what the first groups took, joined.
enum { PATTERN_GROUPS = 3 };
Match pattern_extract(const char *pattern, const char *const *texts, double seconds,
                      Strings *found);

#endif
