#include "abi/value.h"

#include "abi/signature.h"
#include "base/real.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

size_t scalar_size(char scalar, size_t pointer_size)
{
    if (scalar == 'p')
        return pointer_size;
    if (strchr("bB", scalar))
        return 1;
    if (strchr("hH", scalar))
        return 2;
    return strchr("iIfxy", scalar) ? 4 : 8;
}

static uint64_t low_bytes(uint64_t bits, size_t size)
{
    return size < sizeof bits ? bits & ((UINT64_C(1) << 8 * size) - 1) : bits;
}

bool value_bits(char scalar, const char *text, uint64_t *bits)
{
    char *end;
    if (strchr(WIDE_SCALARS, scalar))
        return false;
    if (scalar == 'f')
        *bits = (Single){strtof(text, &end)}.bits;
    else if (scalar == 'd' || scalar == 'E')
        *bits = (Double){strtod(text, &end)}.bits;
    else
        *bits = strtoull(text, &end, 10);
    return end != text;
}

bool value_is(char scalar, const char *text, uint64_t bits, size_t size)
{
    uint64_t wanted;
    if (!value_bits(scalar, text, &wanted))
        return false;
    if (scalar == 'f' && size == sizeof(double))
        bits = (Single){(float)(Double){.bits = bits}.real}.bits;
    if (scalar == 'f' && isnan(strtod(text, NULL)))
        return isnan((Single){.bits = (uint32_t)bits}.real);
    if (scalar == 'd' && isnan(strtod(text, NULL)))
        return isnan((Double){.bits = bits}.real);
    return low_bytes(bits, size) == low_bytes(wanted, size);
}

const char *value_with_bits(Arena *arena, char scalar, const char *text)
{
    uint64_t bits;
    // A NaN's bits are not in its text.
    if (!value_bits(scalar, text, &bits) || isnan(strtod(text, NULL)))
        return text;
    size_t size = scalar_size(scalar, sizeof bits);
    // An integer that was not widened has more bits than its type.
    bool fits = low_bytes(bits, size) == bits || low_bytes(~bits, size) == ~bits;
    if (!fits)
        size = sizeof bits;
    return format(arena, "%s (0x%0*" PRIx64 ")", text, (int)(2 * size), low_bytes(bits, size));
}
