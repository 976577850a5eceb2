// Which failed calls count as refusals.
#include "evidence/calls.h"

#include <setjmp.h>
#include <stdint.h>

#undef fail
#include <cmocka.h>

static bool is_refusal(const char *line)
{
    Arena arena = {0};
    Calls calls = {0};
    calls_add(&arena, &calls, line);
    bool has_failure = calls_have_failure(&calls);
    arena_free(&arena);
    return has_failure;
}

static void what_a_signal_does_to_a_call_is_no_refusal(void **state)
{
    (void)state;
    assert_true(is_refusal("7 tgkill(7,7,SIGUSR1) = -1 errno=22 (Invalid argument)"));
    assert_false(is_refusal("7 tgkill(7,7,SIGUSR1) = -1 errno=512 (To be restarted)"));
    assert_false(is_refusal("7 sigreturn() = -1 errno=513 (Successful exit from sigreturn)"));
    assert_false(is_refusal("7 read(0,0x1000,1) = -1 errno=4 (Interrupted system call)"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_a_signal_does_to_a_call_is_no_refusal)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
