#include "codegen/x87.h"

#include <float.h>
#include <math.h>

enum { WIDE_DIGITS = 64 };

// (high + low) * 2^scale, where `high` is the sum's nearest double.
typedef struct {
    double high, low;
    int scale;
} Exact;

static Exact exact_sum(double x, double y)
{
    double large = fabs(x) < fabs(y) ? y : x, small = fabs(x) < fabs(y) ? x : y, sum = x + y;
    return (Exact){sum, small - (sum - large), 0};
}

// The operands are scaled so that nothing underflows. Any other operation is exact.
static Exact exact_result(Op op, double x, double y)
{
    int x_scale, y_scale;
    double a = frexp(x, &x_scale), b = frexp(y, &y_scale);
    if (op == OP_ADD || op == OP_SUB)
        return exact_sum(x, op == OP_ADD ? y : -y);
    if (op == OP_MUL)
        return (Exact){a * b, fma(a, b, -(a * b)), x_scale + y_scale};
    if (op == OP_DIV)
        return (Exact){a / b, fma(-(a / b), b, a) / b, x_scale - y_scale};
    if (op != OP_SQRT)
        return (Exact){0};
    a = ldexp(a, x_scale % 2);
    double root = sqrt(a);
    return (Exact){root, fma(-root, root, a) / (2 * root), x_scale / 2};
}

bool x87_agrees(Op op, double x, double y, double rounded)
{
    Exact exact = exact_result(op, x, y);
    if (!isfinite(rounded) || !isfinite(exact.low) || exact.low == 0)
        return true;
    // Just below a power of two, the numbers lie twice as close.
    double leading = (exact.low < 0) == (exact.high < 0) ? exact.high : nextafter(exact.high, 0);
    int last_place = ilogb(leading) - (WIDE_DIGITS - 1);
    double low = ldexp(nearbyint(ldexp(exact.low, -last_place)), last_place);
    // A subnormal has fewer digits, and a tie between two of those is itself a double.
    if (ilogb(leading) + exact.scale < DBL_MIN_EXP - 1)
        return low != 0 || ldexp(exact.high, exact.scale) == rounded;
    return ldexp(exact.high + low, exact.scale) == rounded;
}
