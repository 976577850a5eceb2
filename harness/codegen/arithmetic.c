#include "codegen/arithmetic.h"

#include "codegen/x87.h"

#include <math.h>

static bool is_negative(Type type, Bits bits)
{
    return type_is_signed(type) && bits >> 63;
}

static uint64_t magnitude(Type type, Bits bits)
{
    return is_negative(type, bits) ? 0 - bits : bits;
}

static bool fits(Type type, bool negative, uint64_t size)
{
    uint64_t sign = UINT64_C(1) << (type_width(type) - 1);
    if (!type_is_signed(type))
        return !size || (!negative && size <= sign * 2 - 1);
    return negative ? size <= sign : size < sign;
}

static bool is_less(Type type, Bits a, Bits b)
{
    return type_is_signed(type) ? (int64_t)a < (int64_t)b : a < b;
}

static bool compare(Op op, Type type, Bits a, Bits b)
{
    double x = bits_to_real(type, a), y = bits_to_real(type, b);
    bool real = type_is_real(type);
    bool less = real ? x < y : is_less(type, a, b), greater = real ? x > y : is_less(type, b, a);
    bool same = real ? x == y : a == b;
    switch (op) {
    case OP_EQ:
        return same;
    case OP_NE:
        return !same;
    case OP_LT:
        return less;
    case OP_LE:
        return less || same;
    case OP_GT:
        return greater;
    default:
        return greater || same;
    }
}

static bool sum_fits(Type type, Bits a, Bits b, bool subtracts)
{
    bool first_negative = is_negative(type, a), second_negative = is_negative(type, b) != subtracts;
    uint64_t x = magnitude(type, a), y = magnitude(type, b);
    if (first_negative == second_negative)
        return x + y >= x && fits(type, first_negative, x + y);
    return x >= y ? fits(type, first_negative, x - y) : fits(type, second_negative, y - x);
}

static bool product_fits(Type type, Bits a, Bits b)
{
    uint64_t x = magnitude(type, a), y = magnitude(type, b);
    if (x && y > UINT64_MAX / x)
        return false;
    return fits(type, is_negative(type, a) != is_negative(type, b), x * y);
}

static Gives divide(Op op, Type type, Bits a, Bits b, Bits *result)
{
    if (!b)
        return op == OP_DIV_CHECKED || op == OP_REM_CHECKED ? GIVES_EXCEPTION : GIVES_NOTHING;
    bool signs_differ = is_negative(type, a) != is_negative(type, b);
    uint64_t quotient = magnitude(type, a) / magnitude(type, b);
    if (!fits(type, signs_differ, quotient))
        return op == OP_DIV_CHECKED ? GIVES_EXCEPTION : GIVES_NOTHING;
    quotient = signs_differ ? 0 - quotient : quotient;
    uint64_t rest = a - quotient * b;
    if (op == OP_MOD && rest && signs_differ)
        rest += b;
    *result = op == OP_DIV || op == OP_DIV_CHECKED ? quotient : rest;
    return GIVES_VALUE;
}

static Gives shift(Op op, Type type, Bits a, Bits count, Bits *result)
{
    unsigned width = (unsigned)type_width(type);
    if (count >= width && op != OP_SHL_MASKED && op != OP_SHR_MASKED)
        return GIVES_NOTHING;
    count %= width;
    uint64_t low = width == 64 ? a : a & ((UINT64_C(1) << width) - 1);
    if (op == OP_SHL || op == OP_SHL_MASKED)
        *result = a << count;
    else if (op == OP_ROL)
        *result = low << count | low >> (width - count) % width;
    else if (op == OP_ROR)
        *result = low >> count | low << (width - count) % width;
    else
        *result = is_negative(type, a) ? ~(~a >> count) : a >> count;
    return GIVES_VALUE;
}

static uint64_t swap_bytes(Type type, Bits bits)
{
    uint64_t swapped = 0;
    for (int at = 0; at < type_width(type); at += 8)
        swapped = swapped << 8 | (bits >> at & 0xff);
    return swapped;
}

static uint64_t count_bits(Op op, Type type, Bits bits)
{
    int width = type_width(type);
    uint64_t count = 0;
    for (int i = 0; i < width; i++) {
        bool is_set = bits >> (op == OP_CLZ ? width - 1 - i : i) & 1;
        if (is_set && op != OP_POPCOUNT)
            break;
        count += op != OP_POPCOUNT || is_set;
    }
    return count;
}

// The upper half of the whole product.
static uint64_t high_product(Type type, Bits a, Bits b)
{
    if (type_width(type) < 64)
        return a * b >> type_width(type);
    uint64_t lower = (a & UINT32_MAX) * (b & UINT32_MAX);
    uint64_t first = (a >> 32) * (b & UINT32_MAX) + (lower >> 32);
    uint64_t second = (a & UINT32_MAX) * (b >> 32) + (first & UINT32_MAX);
    uint64_t high = (a >> 32) * (b >> 32) + (first >> 32) + (second >> 32);
    return high - (is_negative(type, a) ? b : 0) - (is_negative(type, b) ? a : 0);
}

Bits integer_bound(Type type, bool is_least)
{
    Bits least = type_is_signed(type) ? bits_wrap(type, UINT64_C(1) << (type_width(type) - 1)) : 0;
    return is_least ? least : bits_wrap(type, least - 1);
}

static Gives value_if(bool in_range, uint64_t value, Bits *result)
{
    *result = value;
    return in_range ? GIVES_VALUE : GIVES_EXCEPTION;
}

// The result has yet to be wrapped.
static Gives on_integers(Op op, Type type, Bits a, Bits b, Bits *result)
{
    switch (op) {
    case OP_ADD:
    case OP_ADD_CHECKED:
        return value_if(op == OP_ADD || sum_fits(type, a, b, false), a + b, result);
    case OP_SUB:
    case OP_SUB_CHECKED:
        return value_if(op == OP_SUB || sum_fits(type, a, b, true), a - b, result);
    case OP_MUL:
    case OP_MUL_CHECKED:
        return value_if(op == OP_MUL || product_fits(type, a, b), a * b, result);
    case OP_DIV:
    case OP_REM:
    case OP_MOD:
    case OP_DIV_CHECKED:
    case OP_REM_CHECKED:
        return divide(op, type, a, b, result);
    case OP_SHL:
    case OP_SHR:
    case OP_SHL_MASKED:
    case OP_SHR_MASKED:
    case OP_ROL:
    case OP_ROR:
        return shift(op, type, a, b, result);
    case OP_AND:
        return value_if(true, a & b, result);
    case OP_OR:
        return value_if(true, a | b, result);
    case OP_XOR:
        return value_if(true, a ^ b, result);
    case OP_MIN:
    case OP_MAX:
        return value_if(true, is_less(type, a, b) == (op == OP_MIN) ? a : b, result);
    case OP_NEG:
        return value_if(true, 0 - a, result);
    case OP_NOT:
        return value_if(true, ~a, result);
    case OP_BSWAP:
        return value_if(true, swap_bytes(type, a), result);
    case OP_CLZ:
    case OP_CTZ:
    case OP_POPCOUNT:
        return value_if(true, count_bits(op, type, a), result);
    case OP_MUL_HIGH:
        return value_if(true, high_product(type, a, b), result);
    case OP_ABS:
        *result = magnitude(type, a);
        return fits(type, false, *result) ? GIVES_VALUE : GIVES_NOTHING;
    default:
        return GIVES_NOTHING;
    }
}

// x - floor(x / y) * y, where no step rounds and a fused one would give the same.
static bool floored_remainder(double x, double y, double *rest)
{
    bool is_plain = fabs(x) < 0x1p40 && fabs(y) < 0x1p40 && y != 0 && x != 0 &&
                    floor(x * 4) == x * 4 && floor(y * 4) == y * 4;
    *rest = is_plain ? x - floor(x / y) * y : 0;
    return is_plain;
}

// False where languages differ. Each result, rounded to a float, is what floats would have given.
static bool on_reals(Op op, double x, double y, double *result)
{
    static double (*const unary[OP_COUNT])(double) = {
        [OP_ABS] = fabs,  [OP_SQRT] = sqrt,   [OP_FLOOR] = floor,
        [OP_CEIL] = ceil, [OP_TRUNC] = trunc, [OP_ROUND] = nearbyint};
    switch (op) {
    case OP_ADD:
        *result = x + y;
        return true;
    case OP_SUB:
        *result = x - y;
        return true;
    case OP_MUL:
        *result = x * y;
        return true;
    case OP_DIV:
        *result = x / y;
        return true;
    case OP_REM:
        *result = fmod(x, y);
        return true;
    case OP_MOD:
        return floored_remainder(x, y, result);
    case OP_NEG:
        *result = -x;
        return true;
    case OP_MIN:
    case OP_MAX:
        *result = (x < y) == (op == OP_MIN) ? x : y;
        return !isnan(x) && !isnan(y) && (x != 0 || y != 0);
    case OP_MINIMUM:
    case OP_MAXIMUM:
        *result = (x < y || (x == y && signbit(x))) == (op == OP_MINIMUM) ? x : y;
        if (isnan(x) || isnan(y))
            *result = NAN;
        return true;
    case OP_COPYSIGN:
        *result = copysign(x, y);
        return !isnan(y);
    default:
        *result = unary[op] ? unary[op](x) : 0;
        return unary[op] != NULL;
    }
}

static Gives real_to_integer(Op op, Type to, double real, Bits *result)
{
    double whole = trunc(real);
    if (!(fabs(whole) < 0x1p64) || !fits(to, whole < 0, (uint64_t)fabs(whole))) {
        if (op == OP_CONVERT_SATURATED)
            return value_if(true, isnan(real) ? 0 : integer_bound(to, real < 0), result);
        return op == OP_CONVERT_CHECKED ? GIVES_EXCEPTION : GIVES_NOTHING;
    }
    *result = whole < 0 ? 0 - (uint64_t)-whole : (uint64_t)whole;
    return GIVES_VALUE;
}

// A language may go to a float by way of a double, and so round twice.
static Gives integer_to_real(Type from, Type to, Bits bits, Bits *result)
{
    uint64_t size = magnitude(from, bits);
    double real = (double)size;
    *result = bits_of_real(to, is_negative(from, bits) ? -real : real);
    return to == F32 && (float)real != (float)size ? GIVES_NOTHING : GIVES_VALUE;
}

static Gives convert(Op op, Type from, Type to, Bits bits, Bits *result)
{
    if (op == OP_BITS) {
        *result = bits_wrap(to, bits);
        return bits_are_nan(from, bits) || bits_are_nan(to, *result) ? GIVES_NOTHING : GIVES_VALUE;
    }
    if (type_is_real(from) && type_is_real(to))
        return value_if(true, bits_of_real(to, bits_to_real(from, bits)), result);
    if (type_is_real(from))
        return real_to_integer(op, to, bits_to_real(from, bits), result);
    if (type_is_real(to))
        return integer_to_real(from, to, bits, result);
    bool in_range = fits(to, is_negative(from, bits), magnitude(from, bits));
    if (op == OP_CONVERT_SATURATED && !in_range)
        return value_if(true, integer_bound(to, is_negative(from, bits)), result);
    return value_if(op == OP_CONVERT || in_range, bits_wrap(to, bits), result);
}

Gives operation_apply(const Node *node, Bits a, Bits b, Bits *result)
{
    Type type = node->type;
    *result = 0;
    if (op_class(node->op) == CLASS_CONDITION)
        return value_if(true, compare(node->op, type, a, b), result);
    if (op_converts(node->op))
        return convert(node->op, node->children[0]->type, type, a, result);
    if (!type_is_real(type)) {
        Gives gives = on_integers(node->op, type, a, b, result);
        *result = bits_wrap(type, *result);
        return gives;
    }
    double x = bits_to_real(type, a), y = bits_to_real(type, b), real;
    if (!on_reals(node->op, x, y, &real) || !x87_agrees(node->op, x, y, real))
        return GIVES_NOTHING;
    return value_if(true, bits_of_real(type, real), result);
}
