// The C side of MLton's FFI case. Each argument has a weight, so that a swap changes the sum.
#include <stdint.h>

double exported(int32_t small, double wide);

double mixed(int8_t narrow, double wide, int64_t large, float single)
{
    return narrow + 10 * wide + (double)(large >> 32) * 100 + 1000 * single;
}

void fill(int32_t *array, int32_t count)
{
    for (int32_t i = 0; i < count; i++)
        array[i] = (i + 1) * (i + 1);
}

double call_back(void)
{
    return 2 * exported(3, 0.25);
}
