// Seeded properties of the code that keeps users' text as text.
#include "base/json.h"
#include "base/process.h"
#include "base/shell.h"

#include <setjmp.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#undef fail
#include <cmocka.h>

static const char *random_word(Arena *arena, unsigned *seed)
{
    static const char awkward[] = "ab '\"\\$`(){}*;&|<>#~!%=\n\t\xc3\xa9\xff\x1b\xed\xa0\x80";
    Text word = {.arena = arena};
    for (int length = 1 + rand_r(seed) % 8; length--;)
        text_add_char(&word, awkward[(size_t)rand_r(seed) % (sizeof awkward - 1)]);
    return word.bytes;
}

static void bash_gets_a_word_back_inside_any_quotes(void **state)
{
    static const char *const quotes[][2] = {
        {"", ""}, {"'", "'"}, {"\"", "\""}, {"\"$(printf %s ", ")\""}};
    for (unsigned seed = 1, round = 0; round < 200; round++) {
        Text command = {.arena = *state};
        const char *word = format(*state, "%s.", random_word(*state, &seed));
        text_format(&command, "printf %%s %s", quotes[round % COUNT(quotes)][0]);
        shell_add_word(&command, word);
        text_add(&command, quotes[round % COUNT(quotes)][1]);
        assert_string_equal(process_output(*state, WORDS("bash", "-c", command.bytes), 30), word);
    }
}

static void splitting_undoes_joining(void **state)
{
    for (unsigned seed = 2, round = 0; round < 2000; round++) {
        const char *first = random_word(*state, &seed), *last = random_word(*state, &seed);
        Strings words = {.arena = *state};
        assert_true(shell_split(shell_join(*state, WORDS(first, "", last)), &words));
        assert_int_equal(words.count, 3);
        assert_string_equal(words.items[0], first);
        assert_string_equal(words.items[2], last);
    }
}

static void any_bytes_make_a_json_string(void **state)
{
    for (unsigned seed = 3, round = 0; round < 2000; round++) {
        json_t *text = json_text(random_word(*state, &seed));
        assert_non_null(text);
        assert_null(strchr(json_string_value(text), '\x1b'));
        json_decref(text);
    }
}

int main(void)
{
    Arena arena = {0};
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(bash_gets_a_word_back_inside_any_quotes, &arena),
        cmocka_unit_test_prestate(splitting_undoes_joining, &arena),
        cmocka_unit_test_prestate(any_bytes_make_a_json_string, &arena),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    arena_free(&arena);
    return failures;
}
