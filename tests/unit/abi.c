// Seeded properties of the signature generator and the simplifier.
#include "abi/abi.h"
#include "abi/signature.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <string.h>

#undef fail
#include <cmocka.h>

enum { SAMPLE = 400 };

static void assert_well_formed(Arena *arena, const char *text)
{
    int depth = 0;
    for (const char *at = text; *at; at++) {
        depth += (*at == '{' || *at == '(') - (*at == '}' || *at == ')');
        assert_true(depth >= 0);
        assert_non_null(
            strchr(depth ? SCALARS MARKS "{}()23456789" : PLAIN_SCALARS WIDE_SCALARS "})v. ", *at));
        assert_true(*at != 'v' || at == text);
        if (strchr("23456789", *at))
            assert_non_null(strchr(SCALARS, at[1]));
    }
    assert_int_equal(depth, 0);
    assert_null(strstr(text, "{}"));
    assert_null(strstr(text, "()"));
    Signature signature = signature_parse(arena, text);
    if (!signature.variadic)
        return;
    assert_in_range(signature.fixed, 1, signature.parameters.count - 1);
    for (size_t i = signature.fixed - 1; i < signature.parameters.count; i++)
        assert_non_null(strchr("ildpIL" WIDE_SCALARS, *signature.parameters.items[i]));
}

static void a_longer_sweep_starts_with_the_shorter_one(void **state)
{
    Strings few = signatures_generate(*state, 7, 150),
            many = signatures_generate(*state, 7, SAMPLE),
            other = signatures_generate(*state, 8, SAMPLE);
    assert_int_equal(few.count, 150);
    for (size_t i = 0; i < few.count; i++)
        assert_string_equal(few.items[i], many.items[i]);
    assert_string_equal(many.items[0], other.items[0]);
    assert_string_not_equal(many.items[SAMPLE - 1], other.items[SAMPLE - 1]);
}

static void generated_signatures_are_well_formed_and_their_values_differ(void **state)
{
    Strings all = signatures_generate(*state, 2, SAMPLE);
    for (size_t i = 0; i < all.count; i++) {
        assert_well_formed(*state, all.items[i]);
        Signature signature = signature_parse(*state, all.items[i]);
        Leaves leaves = signature_leaves(*state, &signature, i);
        for (size_t j = 0; j < leaves.count; j++)
            for (size_t k = 0; k < j; k++)
                assert_string_not_equal(leaves.items[j].value, leaves.items[k].value);
    }
}

static void simplifying_keeps_the_form_and_ends_at_nothing(void **state)
{
    Strings all = signatures_generate(*state, 3, SAMPLE);
    for (size_t i = 0; i < all.count; i += 3) {
        Arena arena = {0};
        for (const char *text = all.items[i]; !equal(text, "v");) {
            Strings simpler = signature_simplifications(&arena, text);
            assert_true(simpler.count > 0);
            for (size_t j = 0; j < simpler.count; j++) {
                assert_well_formed(&arena, simpler.items[j]);
                assert_true(signature_weight(simpler.items[j]) < signature_weight(text));
            }
            text = simpler.items[simpler.count / 2];
        }
        arena_free(&arena);
    }
}

static void a_misplaced_value_is_traced(void **state)
{
    Strings lines = {.arena = *state};
    strings_add(&lines, "a0 = 2.5");
    strings_add(&lines, "a1.m0 = 1.5");
    Answer answer = abi_judge(NULL, *state, (Check){"v f {f}", .kind = RUNTIME_CALLS_C}, &lines, 0);
    assert_int_equal(answer.kind, CHECK_WRONG);
    assert_string_equal(answer.detail, "a0: expected 1.5, received 2.5, which is the value of "
                                       "a1.m0; 1.5 turned up in a1.m0");
}

static void silence_is_not_a_pass(void **state)
{
    Answer answer = abi_judge(NULL, *state, (Check){"v i", .kind = C_CALLS_BACK}, &(Strings){0}, 0);
    assert_int_equal(answer.kind, CHECK_CRASHED);
}

int main(void)
{
    Arena arena = {0};
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(a_longer_sweep_starts_with_the_shorter_one, &arena),
        cmocka_unit_test_prestate(generated_signatures_are_well_formed_and_their_values_differ,
                                  &arena),
        cmocka_unit_test_prestate(simplifying_keeps_the_form_and_ends_at_nothing, &arena),
        cmocka_unit_test_prestate(a_misplaced_value_is_traced, &arena),
        cmocka_unit_test_prestate(silence_is_not_a_pass, &arena),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    arena_free(&arena);
    return failures;
}
