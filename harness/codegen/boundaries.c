#include "codegen/boundaries.h"

static const char few_integers[] = "7 0 1 -1 -7 0x12345678 0x7fffffff -0x80000000 0xdeadbeef";
static const char few_wide[] = "0xffffffff 0x123456789abcdef 0x7fffffffffffffff 0x8000000000000000";
static const char few_reals[] = "7.5 0 -0.0 1 -2.25 1e10 inf -inf nan";

// 46341 and 3037000500 are the least numbers whose squares overflow.
static const char some_integers[] = "3 2 -2 255 -32768 65536 46341 -0x7fffffff 0x55555555";
static const char some_wide[] = "0x80000000 0x100000000 -0x100000000 3037000500";
static const char some_reals[] = "3 -1 0.5 0.1 16777216 -1e30 1e-30 3.4e38 1e-40";
static const char some_doubles[] = "1.7e308 5e-324";

static const char more_integers[] =
    "127 128 -128 -129 256 32767 32768 -32769 65535 16777217 0x80000081 0xffffff7f";
static const char more_wide[] = "-0x80000001 0x1000000ff 0xffffffff00000001 0x20000000000001 "
                                "0x8000000000000401 0xfedcba9876543210 0x4000008000000001";
static const char more_reals[] =
    "-0.5 0.49999999999999994 1.5 -1.5 2.5 -2.5 -0.99 127.9 128 -128.9 -129 255.9 256 32767.9 "
    "32768 -32768.9 -32769 65535.9 65536 "
    "8388607.5 16777217 2147483520 2147483647.5 2147483648 -2147483648.5 -2147483904 3000000000.5 "
    "4294967295.5 4294967296 "
    "4503599627370495.5 4503599627370497 9.2e18 9223372036854775808 -9223372036854775808 1.8e19 "
    "18446744073709551616 1.00000005960464478";

// Multipliers that become shifts and adds; 8 bits (x86); 8 rotated (ARM); repeated patterns (Thumb,
// AArch64); 12 (RISC-V, AArch64); 13 (SPARC); 16 (PowerPC, MIPS); 20 (s390); and each half of 32.
static const char immediates[] = "0 1 2 3 5 9 10 100 -1 -2 -5 127 128 -128 -129 255 256 257 -255 "
                                 "-256 -257 0x3fc 0xff000000 0xf000000f 0x00ff00ff "
                                 "2047 2048 -2048 -2049 4095 4096 4097 -4095 -4096 -4097 0xfff000 "
                                 "32767 32768 -32768 -32769 65535 65536 -65536 524288 "
                                 "0x12345678 0xedcba987 0x7fff8000 0x7fffffff -0x80000000";
static const char wide_immediates[] =
    "0x80000000 -0x80000001 0xffffffff 0x100000000 -0x100000000 0xffff00000000 0x5555555555555555 "
    "0x123456789abcdef1 0xfedcba9876543210 0xffff1234ffffffff 0x7fffffffffffffff "
    "0x8000000000000000";

// Zero, those that ARM's and AArch64's 8 bits can hold, and those that they cannot.
static const char real_immediates[] =
    "0 -0.0 1 -1 2 0.5 0.125 31 -1.9375 32 0.1 3 1e10 4294967296 inf nan";

void values_add(Arena *arena, Values *values, Bits bits)
{
    for (size_t i = 0; i < values->count; i++)
        if (values->items[i] == bits)
            return;
    *APPEND(arena, values->items, values->count) = bits;
}

static void add_words(Arena *arena, Values *values, Type type, const char *text)
{
    for (char *end; *(text = skip_space(text)); text = end)
        values_add(arena, values, bits_parse(type, text, &end));
}

Values values_parse(Arena *arena, Type type, const char *text)
{
    Values values = {0};
    add_words(arena, &values, type, text);
    return values;
}

static void add_level(Arena *arena, Values *values, Type type, const char *integers,
                      const char *wide, const char *reals)
{
    add_words(arena, values, type, type_is_real(type) ? reals : integers);
    if (type == I64 || type == U64)
        add_words(arena, values, type, wide);
}

Values values_few(Arena *arena, Type type)
{
    Values values = {0};
    add_level(arena, &values, type, few_integers, few_wide, few_reals);
    if (type_width(type) < 32)
        add_words(arena, &values, type, type_width(type) == 8 ? "127 128" : "32767 32768");
    return values;
}

Values values_some(Arena *arena, Type type)
{
    Values values = values_few(arena, type);
    add_level(arena, &values, type, some_integers, some_wide, some_reals);
    if (type == F64)
        add_words(arena, &values, type, some_doubles);
    return values;
}

Values values_all(Arena *arena, Type type)
{
    Values values = values_some(arena, type);
    add_level(arena, &values, type, more_integers, more_wide, more_reals);
    return values;
}

Values values_immediate(Arena *arena, Type type)
{
    Values values = {0};
    add_level(arena, &values, type, immediates, wide_immediates, real_immediates);
    return values;
}
