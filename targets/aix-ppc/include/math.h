#ifndef _H_MATH
#define _H_MATH

typedef float float_t;
typedef double double_t;

// As on AIX, these are read from variables, and so are not constant expressions.
__attribute__((unused)) static union {
    unsigned __words[4];
    struct {
        double __huge;
        float __infinity, __nan;
    } __as;
} __special_reals = {{0x7ff00000, 0, 0x7f800000, 0x7fc00000}};
#define HUGE_VAL (+__special_reals.__as.__huge)
#define HUGE_VALF INFINITY
#define INFINITY (+__special_reals.__as.__infinity)
#define NAN (+__special_reals.__as.__nan)
#define M_E 2.71828182845904523536
#define M_LN2 0.69314718055994530942
#define M_LN10 2.30258509299404568402
#define M_PI 3.14159265358979323846
#define M_PI_2 1.57079632679489661923
#define M_PI_4 0.78539816339744830962
#define M_SQRT2 1.41421356237309504880
#define FP_NORMAL 0
#define FP_ZERO 1
#define FP_INFINITE 2
#define FP_NAN 3
#define FP_SUBNORMAL 4
#define isnan(x) __builtin_isnan(x)
#define isinf(x) __builtin_isinf(x)
#define isfinite(x) __builtin_isfinite(x)
#define isnormal(x) __builtin_isnormal(x)
#define signbit(x) __builtin_signbit(x)
#define fpclassify(x) __builtin_fpclassify(FP_NAN, FP_INFINITE, FP_NORMAL, FP_SUBNORMAL, FP_ZERO, x)

#define __UNARY(name)                                                                              \
    double name(double);                                                                           \
    float name##f(float);                                                                          \
    long double name##l(long double)
#define __BINARY(name)                                                                             \
    double name(double, double);                                                                   \
    float name##f(float, float);                                                                   \
    long double name##l(long double, long double)
__UNARY(acos);
__UNARY(acosh);
__UNARY(asin);
__UNARY(asinh);
__UNARY(atan);
__UNARY(atanh);
__UNARY(cbrt);
__UNARY(ceil);
__UNARY(cos);
__UNARY(cosh);
__UNARY(erf);
__UNARY(erfc);
__UNARY(exp);
__UNARY(exp2);
__UNARY(expm1);
__UNARY(fabs);
__UNARY(floor);
__UNARY(lgamma);
__UNARY(log);
__UNARY(log10);
__UNARY(log1p);
__UNARY(log2);
__UNARY(logb);
__UNARY(nearbyint);
__UNARY(rint);
__UNARY(round);
__UNARY(sin);
__UNARY(sinh);
__UNARY(sqrt);
__UNARY(tan);
__UNARY(tanh);
__UNARY(tgamma);
__UNARY(trunc);
__BINARY(atan2);
__BINARY(copysign);
__BINARY(fdim);
__BINARY(fmax);
__BINARY(fmin);
__BINARY(fmod);
__BINARY(hypot);
__BINARY(nextafter);
__BINARY(pow);
__BINARY(remainder);
#undef __UNARY
#undef __BINARY

double fma(double, double, double), nan(const char *);
double frexp(double, int *), ldexp(double, int), scalbn(double, int), modf(double, double *);
float fmaf(float, float, float), frexpf(float, int *), ldexpf(float, int), modff(float, float *);
long lrint(double), lrintf(float), lround(double), lroundf(float);
long long llrint(double), llround(double);

#endif
