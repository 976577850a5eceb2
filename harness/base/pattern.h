// POSIX extended regular expressions, as users write them, with GNU's \w \W \s \S \b \B \< and \>.
// They match bytes. ^ and $ match at each line, and neither . nor [^x] matches a newline.
#ifndef BASE_PATTERN_H
#define BASE_PATTERN_H

#include "base/error.h"
#include "base/text.h"

// A match is unfinished if it needs too many steps or too much memory. The clock plays no part.
typedef enum { MATCH_FOUND, MATCH_NONE, MATCH_UNFINISHED } Match;

// Says why it would not compile.
bool pattern_check(const char *pattern, Error *error);

// Looks in each of `texts`, up to the NULL. With a malformed pattern the match is unfinished.
Match pattern_search(const char *pattern, const char *const *texts);

typedef struct Pattern Pattern;
typedef enum { PATTERN_EXACT_CASE, PATTERN_ANY_CASE } PatternCase;

// NULL if it is malformed.
Pattern *pattern_compile(Arena *arena, const char *pattern, PatternCase letters, Error *error);

// Where in the text the longest of the leftmost matches lies (0), and each of its groups. The
// start of a group that took no part is NULL.
enum { PATTERN_GROUPS = 10 };
typedef struct {
    const char *start[PATTERN_GROUPS];
    size_t size[PATTERN_GROUPS];
} Groups;

// `groups` may be NULL. With a NULL pattern the match is unfinished.
Match pattern_match(Pattern *pattern, const char *text, Groups *groups);

// A copy of what the group took; "" if it took no part.
char *group_text(Arena *arena, const Groups *groups, size_t number);

#endif
