// The C side of the P/Invoke cases.
#include <pthread.h>
#include <stdint.h>
#include <string.h>

typedef struct {
    int32_t x, y;
} Pair;

typedef struct {
    int64_t a, b, c;
} Triple;

typedef struct {
    double a, b, c, d;
} Quad;

typedef double (*Callback)(int32_t small, int64_t large, double fraction);

int64_t sum_integers(int32_t a, int64_t b, uint32_t c, int32_t d, int64_t e, int32_t f, int32_t g,
                     int32_t h, int32_t i, int64_t j)
{
    return a + b + c + d + e + f + g + h + i + j;
}

double sum_floats(float a, double b, int32_t c, float d)
{
    return a + b + c + d;
}

int32_t minus_length(const char *text)
{
    return -(int32_t)strlen(text);
}

int32_t sum_narrow(int8_t a, uint8_t b, int16_t c, uint16_t d)
{
    return a + b + c + d;
}

int8_t low_byte(int32_t value)
{
    return (int8_t)value;
}

Pair swap_pair(Pair pair)
{
    Pair swapped = {pair.y, pair.x};
    return swapped;
}

Triple add_to_triple(int32_t amount, Triple triple)
{
    triple.c += amount;
    return triple;
}

double last_after_float(float first, Quad quad)
{
    return first * quad.d;
}

double last_of_three(Quad first, Quad second, Quad third)
{
    return first.a * second.a * third.d;
}

// The addition keeps this frame on the stack during the call.
double call_back(Callback callback)
{
    return callback(-3, (int64_t)1 << 40, 0.5) + 1;
}

static void *call_on_thread(void *callback)
{
    (*(Callback *)callback)(7, 0, 0);
    return NULL;
}

int call_back_on_new_thread(Callback callback)
{
    pthread_t thread;
    int error = pthread_create(&thread, NULL, call_on_thread, &callback);
    return error ? error : pthread_join(thread, NULL);
}
