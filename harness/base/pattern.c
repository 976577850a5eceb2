#include "base/pattern.h"

#include <stdlib.h>
#include <string.h>

enum { SIZE_LIMIT = 2000, DEPTH_LIMIT = 100 };

// `at` is on a [. Returns its ], or the last character.
static const char *skip_bracket(const char *at)
{
    if (at[1] == '^')
        at++;
    if (at[1] == ']')
        at++;
    for (at++; *at && *at != ']'; at++) {
        const char *end = *at == '[' && at[1] && strchr(":.=", at[1])
                              ? strstr(at + 2, (char[]){at[1], ']', 0})
                              : NULL;
        if (end)
            at = end + 1;
    }
    return *at ? at : at - 1;
}

// `at` is on a {. How many copies regcomp() makes of what it follows.
static double copies(const char *at)
{
    char *end;
    double least = (double)strtoul(at + 1, &end, 10);
    double most = *end == ',' ? (double)strtoul(end + 1, NULL, 10) : 0;
    if (most > least)
        return most;
    return *end == ',' || !least ? least + 1 : least;
}

// `at` is on one of {+*?. How many copies it adds to the one that it follows.
static double extra_copies(const char *at)
{
    if (*at == '{')
        return copies(at) - 1;
    return *at == '+' ? 1 : 0;
}

static bool is_tame(const char *pattern)
{
    double starts[DEPTH_LIMIT], size = 0, last = 0;
    size_t depth = 0;
    for (const char *at = pattern; *at && size <= SIZE_LIMIT; at++) {
        if ((*at == '(' && depth == DEPTH_LIMIT) || (*at == '\\' && at[1] >= '1' && at[1] <= '9'))
            return false;
        if (*at == '(') {
            starts[depth++] = size++;
        } else if (*at == ')' && depth) {
            last = size - starts[--depth];
        } else if (strchr("{+*?", *at)) {
            double more = last * extra_copies(at) + 1;
            size += more;
            last += more;
            if (*at == '{' && strchr(at, '}'))
                at = strchr(at, '}');
        } else {
            if (*at == '[')
                at = skip_bracket(at);
            else if (*at == '\\' && at[1])
                at++;
            last = 1;
            size++;
        }
    }
    return size <= SIZE_LIMIT;
}

bool pattern_compile(regex_t *regex, const char *pattern, int flags)
{
    if (!is_tame(pattern))
        return false;
    return regcomp(regex, pattern, REG_EXTENDED | flags) == 0;
}

bool pattern_check(const char *pattern, Error *error)
{
    regex_t regex;
    if (!is_tame(pattern))
        return fail_as(
            error, ERROR_MALFORMED,
            "of at most %d characters with its repeats written out, %d levels of nesting "
            "and no back-reference",
            SIZE_LIMIT, DEPTH_LIMIT);
    int problem = regcomp(&regex, pattern, REG_EXTENDED | REG_NOSUB);
    if (problem) {
        char reason[256];
        regerror(problem, &regex, reason, sizeof reason);
        return fail_as(error, ERROR_MALFORMED, "%s", reason);
    }
    regfree(&regex);
    return true;
}

bool pattern_matches(const char *pattern, const char *text)
{
    regex_t regex;
    if (!pattern_compile(&regex, pattern, REG_NOSUB | REG_NEWLINE))
        return false;
    bool found = regexec(&regex, text, 0, NULL, 0) == 0;
    regfree(&regex);
    return found;
}
