// Users' regular expressions mean what they mean to the C library's regexec().
#include "base/pattern.h"
#include "base/random.h"

#include <regex.h>
#include <setjmp.h>
#include <string.h>

#undef fail
#include <cmocka.h>

static const char *random_text(Arena *arena, uint64_t *seed, const char *pieces, size_t most)
{
    Strings choices = split(arena, pieces, " ");
    Text text = {.arena = arena};
    for (size_t length = 1 + random_below(seed, most); length--;)
        text_add(&text, choices.items[random_below(seed, choices.count)]);
    return text.bytes;
}

static void compare(Arena *arena, uint64_t *seed, const char *source)
{
    regex_t regex;
    Pattern *pattern = pattern_compile(arena, source, PATTERN_EXACT_CASE, &(Error){0});
    if (regcomp(&regex, source, REG_EXTENDED | REG_NEWLINE))
        return;
    if (!pattern)
        fail_msg("/%s/ was refused", source);
    for (int i = 0; i < 20; i++) {
        const char *text = random_text(arena, seed, "a a b ab d - ] \\ ) . \n \t \xff", 7);
        if (!i)
            text = format(arena, "%300s%s", "", text); // a long text takes another path
        regmatch_t expected;
        Groups groups;
        bool matches = regexec(&regex, text, 1, &expected, 0) == 0;
        if (pattern_match(pattern, text, &groups) != (matches ? MATCH_FOUND : MATCH_NONE))
            fail_msg("/%s/ on '%s'", source, text);
        if (matches && (groups.start[0] != text + expected.rm_so ||
                        groups.start[0] + groups.size[0] != text + expected.rm_eo))
            fail_msg("/%s/ takes another part of '%s'", source, text);
    }
    regfree(&regex);
}

static void random_expressions_agree_with_the_c_library(void **state)
{
    static const char pieces[] = "a a b ab . * + ? | ( ( ) ) {2} {,2} {1,} ^ $ [^a] [\\] []a] [a-] "
                                 "[^]-a] [[:alpha:]] [[.-.]b] [--/] \\< \\> \\w \\W \\d \\. \xff }";
    uint64_t seed = 1;
    for (int i = 0; i < 5000; i++) {
        compare(*state, &seed, random_text(*state, &seed, pieces, 6));
        arena_free(*state);
    }
}

static void a_group_takes_the_longest_alternative(void **state)
{
    Groups groups;
    Pattern *pattern = pattern_compile(*state, "=(a|ab)(x)?", PATTERN_ANY_CASE, &(Error){0});
    assert_int_equal(pattern_match(pattern, "-=ABc", &groups), MATCH_FOUND);
    assert_string_equal(group_text(*state, &groups, 1), "AB");
    assert_null(groups.start[2]);
}

static void a_long_line_is_matched_whole(void **state)
{
    enum { SIZE = 1000000 };
    char *line = memset(arena_alloc(*state, SIZE + 1), 'a', SIZE);
    assert_int_equal(pattern_search("(a+)+b|.*c", WORDS(line)), MATCH_NONE);
    line[SIZE - 1] = 'b';
    assert_int_equal(pattern_search("(a+)+b|.*c", WORDS(line)), MATCH_FOUND);
    assert_int_equal(pattern_search("a.{300}c", WORDS(line)), MATCH_UNFINISHED);
}

static void malformed_expressions_are_refused(void **state)
{
    (void)state;
    const char *const *source = WORDS("(", "[a", "a\\", "*a", "(?i)a", "a{", "a{1,2,3}", "a{2,1}",
                                      "(a)\\1", "[[:nope:]]", "[b-a]", "[[.ab.]]");
    for (; *source; source++) {
        assert_false(pattern_check(*source, &(Error){0}));
        assert_int_equal(pattern_search(*source, WORDS("a")), MATCH_UNFINISHED);
    }
}

int main(void)
{
    Arena arena = {0};
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(random_expressions_agree_with_the_c_library, &arena),
        cmocka_unit_test_prestate(a_group_takes_the_longest_alternative, &arena),
        cmocka_unit_test_prestate(a_long_line_is_matched_whole, &arena),
        cmocka_unit_test(malformed_expressions_are_refused),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    arena_free(&arena);
    return failures;
}
