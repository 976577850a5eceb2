// The imitation of the x87's double rounding, against known cases and, on x86, the real one.
#include "codegen/x87.h"

#include <float.h>
#include <math.h>
#include <setjmp.h>
#include <stdint.h>
#include <stdlib.h>

#undef fail
#include <cmocka.h>

static void a_result_just_short_of_a_tie_is_left_out(void **state)
{
    (void)state;
    double odd = 1 + 0x1p-52, short_of_half = 0x1p-53 - 0x1p-80;
    assert_false(x87_agrees(OP_ADD, odd, short_of_half, odd));
    assert_false(x87_agrees(OP_SUB, -odd, short_of_half, -odd));
    assert_false(x87_agrees(OP_SQRT, DBL_MAX, 0, sqrt(DBL_MAX)));
    assert_true(x87_agrees(OP_ADD, 1, short_of_half, 1));
    assert_true(x87_agrees(OP_ADD, odd, 0x1p-54, odd));
    assert_true(x87_agrees(OP_DIV, 1, 3, 1.0 / 3));
}

static double random_real(unsigned *seed, int scale)
{
    double fraction = ldexp(rand_r(seed), -31) + ldexp(rand_r(seed), -62);
    if (rand_r(seed) % 8 == 0)
        fraction = ldexp(rand_r(seed) % 5 - 2, -52);
    return ldexp(rand_r(seed) % 2 ? 1 + fraction : -1 - fraction, scale);
}

static void it_agrees_with_the_real_one(void **state)
{
    static const Op ops[] = {OP_ADD, OP_SUB, OP_MUL, OP_DIV, OP_SQRT};
    static const int scales[] = {0, -1030, -1015, 1010};
    size_t differing = 0;
    (void)state;
    for (unsigned seed = 1, round = 0; round < 2000000 && LDBL_MANT_DIG == 64; round++) {
        double x = random_real(&seed, scales[round % COUNT(scales)]);
        double y = random_real(&seed, rand_r(&seed) % 80 - 60);
        size_t which = round % COUNT(ops);
        long double wide = x;
        double rounded = (double[]){x + y, x - y, x * y, x / y, sqrt(x)}[which];
        wide = (long double[]){wide + y, wide - y, wide * y, wide / y, sqrtl(wide)}[which];
        bool agrees = isnan(rounded) || (double)wide == rounded;
        assert_int_equal(x87_agrees(ops[which], x, y, rounded), agrees);
        differing += !agrees;
    }
    assert_true(differing > 100 || LDBL_MANT_DIG != 64);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_result_just_short_of_a_tie_is_left_out),
                                       cmocka_unit_test(it_agrees_with_the_real_one)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
