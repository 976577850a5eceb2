// <math.h>, and the helpers that the compiler calls for arithmetic on 64-bit integers.
#include "bridge.h"

#include <math.h>

// NOLINTBEGIN(bugprone-reserved-identifier)
extern const char __divdi3[], __moddi3[], __udivdi3[], __umoddi3[], __ashldi3[], __ashrdi3[],
    __lshrdi3[], __fixdfdi[], __fixsfdi[], __fixunsdfdi[], __fixunssfdi[], __floatdidf[],
    __floatdisf[], __floatundidf[], __floatundisf[];
// NOLINTEND(bugprone-reserved-identifier)

// The general registers that a leading float or double uses up on AIX.
#define AFTER_FLOAT __attribute__((unused)) int shadow
#define AFTER_DOUBLE AFTER_FLOAT, __attribute__((unused)) int second_shadow

static double aix_frexp(double value, AFTER_DOUBLE, int *exponent)
{
    return frexp(value, exponent);
}

static double aix_ldexp(double value, AFTER_DOUBLE, int exponent)
{
    return ldexp(value, exponent);
}

static double aix_modf(double value, AFTER_DOUBLE, double *whole)
{
    return modf(value, whole);
}

static float aix_frexpf(float value, AFTER_FLOAT, int *exponent)
{
    return frexpf(value, exponent);
}

static float aix_ldexpf(float value, AFTER_FLOAT, int exponent)
{
    return ldexpf(value, exponent);
}

static float aix_modff(float value, AFTER_FLOAT, float *whole)
{
    return modff(value, whole);
}

// AIX's long double is a double.
#define EACH_WIDTH(name) DIRECT(name), DIRECT(name##f), IMPORT(#name "l", enter_plain, name)

const struct import math_imports[] = {
    IMPORT("scalbn", enter_plain, aix_ldexp),
    BRIDGED(frexp),
    BRIDGED(frexpf),
    BRIDGED(ldexp),
    BRIDGED(ldexpf),
    BRIDGED(modf),
    BRIDGED(modff),
    EACH_WIDTH(cos),
    EACH_WIDTH(cosh),
    EACH_WIDTH(sin),
    EACH_WIDTH(sinh),
    EACH_WIDTH(tan),
    EACH_WIDTH(tanh),
    EACH_WIDTH(acos),
    EACH_WIDTH(acosh),
    EACH_WIDTH(asin),
    EACH_WIDTH(asinh),
    EACH_WIDTH(atan),
    EACH_WIDTH(atanh),
    EACH_WIDTH(cbrt),
    EACH_WIDTH(ceil),
    EACH_WIDTH(erf),
    EACH_WIDTH(erfc),
    EACH_WIDTH(exp),
    EACH_WIDTH(exp2),
    EACH_WIDTH(expm1),
    EACH_WIDTH(fabs),
    EACH_WIDTH(floor),
    EACH_WIDTH(lgamma),
    EACH_WIDTH(log),
    EACH_WIDTH(log10),
    EACH_WIDTH(log1p),
    EACH_WIDTH(log2),
    EACH_WIDTH(logb),
    EACH_WIDTH(nearbyint),
    EACH_WIDTH(rint),
    EACH_WIDTH(round),
    EACH_WIDTH(sqrt),
    EACH_WIDTH(tgamma),
    EACH_WIDTH(trunc),
    EACH_WIDTH(atan2),
    EACH_WIDTH(copysign),
    EACH_WIDTH(fdim),
    EACH_WIDTH(fmax),
    EACH_WIDTH(fmin),
    EACH_WIDTH(fmod),
    EACH_WIDTH(hypot),
    EACH_WIDTH(nextafter),
    EACH_WIDTH(pow),
    EACH_WIDTH(remainder),
    EACH_WIDTH(fma),
    EACH_WIDTH(lrint),
    EACH_WIDTH(lround),
    EACH_WIDTH(llrint),
    EACH_WIDTH(llround),
    DIRECT(nan),
    DIRECT(__divdi3),
    DIRECT(__moddi3),
    DIRECT(__udivdi3),
    DIRECT(__umoddi3),
    DIRECT(__ashldi3),
    DIRECT(__ashrdi3),
    DIRECT(__lshrdi3),
    DIRECT(__fixdfdi),
    DIRECT(__fixsfdi),
    DIRECT(__fixunsdfdi),
    DIRECT(__fixunssfdi),
    DIRECT(__floatdidf),
    DIRECT(__floatdisf),
    DIRECT(__floatundidf),
    DIRECT(__floatundisf),
    {0},
};
