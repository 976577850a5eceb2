#include "base/pattern.h"

#include "base/descriptor.h"
#include "base/file.h"
#include "base/signals.h"
#include "base/wait.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SIZE_LIMIT = 2000, DEPTH_LIMIT = 100 };
enum { FEW_OPERATORS = 10, COMPILE_SECONDS = 2, MEMORY_LIMIT = 1 << 30 };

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

// The exit status of the process that searches.
typedef enum { SEARCH_FOUND = 10, SEARCH_NONE, SEARCH_MALFORMED, SEARCH_UNFINISHED } SearchEnd;

typedef struct {
    const char *pattern;
    const char *const *texts;
    double seconds;
    int flags; // with REG_NOSUB the first match ends the search; otherwise each writes its groups
} Search;

// What the groups took, joined, and a NUL.
static void write_groups(int output, const char *text, const regmatch_t *groups)
{
    for (size_t i = 1; i <= PATTERN_GROUPS; i++)
        if (groups[i].rm_so >= 0)
            write_all(output, text + groups[i].rm_so, (size_t)(groups[i].rm_eo - groups[i].rm_so));
    write_all(output, "", 1);
}

static SearchEnd search_texts(const Search *search, const regex_t *regex, int output)
{
    SearchEnd end = SEARCH_NONE;
    for (const char *const *text = search->texts; text && *text; text++) {
        regmatch_t groups[PATTERN_GROUPS + 1];
        int result = regexec(regex, *text, COUNT(groups), groups, 0);
        if (result == REG_NOMATCH)
            continue;
        if (result)
            return SEARCH_UNFINISHED;
        if (search->flags & REG_NOSUB)
            return SEARCH_FOUND;
        write_groups(output, *text, groups);
        end = SEARCH_FOUND;
    }
    return end;
}

static SearchEnd search_here(const Search *search, int output)
{
    regex_t regex;
    int problem = regcomp(&regex, search->pattern, REG_EXTENDED | search->flags);
    if (problem)
        return problem == REG_ESPACE ? SEARCH_UNFINISHED : SEARCH_MALFORMED;
    SearchEnd end = search_texts(search, &regex, output);
    regfree(&regex);
    return end;
}

// Neither regcomp() nor regexec() can be stopped, except with its process.
static SearchEnd search_in_child(Arena *arena, const Search *search, Outcome *outcome)
{
    int ends[2], status = 0;
    *outcome = (Outcome){0};
    if (!open_pipe(ends, &(Error){0}))
        return SEARCH_UNFINISHED;
    signals_descriptor();
    pid_t child = fork();
    if (child == 0) {
        // In case the parent is killed.
        signal(SIGALRM, SIG_DFL);
        alarm((unsigned)(search->seconds < 1e9 ? search->seconds : 1e9) + 2);
        _exit((int)search_here(search, ends[1]));
    }
    close_descriptor(&ends[1]);
    Command command = {.seconds = search->seconds, .limits.memory = MEMORY_LIMIT};
    Waiter waiter = wait_begin(arena, &command, ends[0]);
    if (child > 0) {
        outcome->ending = wait_for_child(&waiter, child);
        kill(child, SIGKILL);
        waitpid(child, &status, 0);
    }
    wait_end(&waiter, outcome);
    if (!WIFEXITED(status) || WEXITSTATUS(status) < SEARCH_FOUND)
        return SEARCH_UNFINISHED;
    return (SearchEnd)WEXITSTATUS(status);
}

static Match match_of(SearchEnd end)
{
    if (end == SEARCH_FOUND)
        return MATCH_FOUND;
    return end == SEARCH_NONE ? MATCH_NONE : MATCH_UNFINISHED;
}

// It is repeats, alternatives and anchors that multiply the work.
static bool compiles_in_time(const char *pattern, int flags)
{
    size_t operators = 0;
    for (const char *at = pattern; (at = strpbrk(at, "*+?|^$\\")); at++)
        operators++;
    if (operators <= FEW_OPERATORS && !strchr(pattern, '{'))
        return true;
    Arena scratch = {0};
    Outcome outcome;
    Search search = {pattern, NULL, COMPILE_SECONDS, flags};
    SearchEnd end = search_in_child(&scratch, &search, &outcome);
    arena_free(&scratch);
    return end != SEARCH_UNFINISHED;
}

bool pattern_compile(regex_t *regex, const char *pattern, int flags)
{
    if (!is_tame(pattern) || !compiles_in_time(pattern, flags))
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
    if (!compiles_in_time(pattern, REG_NOSUB))
        return fail_as(error, ERROR_MALFORMED, "that compiles within %d s; make this one simpler",
                       COMPILE_SECONDS);
    int problem = regcomp(&regex, pattern, REG_EXTENDED | REG_NOSUB);
    if (problem) {
        char reason[256];
        regerror(problem, &regex, reason, sizeof reason);
        return fail_as(error, ERROR_MALFORMED, "%s", reason);
    }
    regfree(&regex);
    return true;
}

Match pattern_search(const char *pattern, const char *const *texts, double seconds)
{
    Arena scratch = {0};
    Outcome outcome;
    Search search = {pattern, texts, seconds, REG_NEWLINE | REG_NOSUB};
    SearchEnd end = search_in_child(&scratch, &search, &outcome);
    arena_free(&scratch);
    return match_of(end);
}

Match pattern_extract(const char *pattern, const char *const *texts, double seconds, Strings *found)
{
    Outcome outcome;
    Search search = {pattern, texts, seconds, REG_NEWLINE};
    SearchEnd end = search_in_child(found->arena, &search, &outcome);
    for (size_t at = 0; end == SEARCH_FOUND && at < outcome.output_size;) {
        strings_add(found, outcome.output + at);
        at += strlen(outcome.output + at) + 1;
    }
    return match_of(end);
}
