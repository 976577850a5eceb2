// The C side of LuaJIT's FFI cases. Each argument has a weight, so that a swap changes the sum.
#include <stdint.h>

typedef struct {
    float x, y;
} Point;

double mixed(int8_t narrow, double wide, int64_t large, float single)
{
    return narrow + 10 * wide + (double)(large >> 32) * 100 + 1000 * single;
}

int spilled(int a, int b, int c, int d, int e, int f, int g, int h, int i, int j)
{
    return a + 2 * b + 3 * c + 4 * d + 5 * e + 6 * f + 7 * g + 8 * h + 9 * i + 10 * j;
}

Point scaled(Point point, float factor)
{
    return (Point){point.x * factor, point.y * factor};
}

double call_back(double (*callback)(int, double, int64_t, float))
{
    return 2 * callback(-3, 0.5, INT64_C(7) << 32, 0.25F);
}
