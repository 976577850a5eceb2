// The library that ctypes-call.py and ctypes-callback.py call.
#include <pthread.h>
#include <stdint.h>

struct point {
    double x, y;
};

struct point scale(int8_t sign, struct point point, float factor, int64_t offset)
{
    return (struct point){sign * point.x * factor, point.y + (double)offset};
}

typedef double (*callback)(int16_t, float, int64_t);

static double answer;

static void *call(void *function)
{
    answer = (*(callback *)function)(-300, 1.5F, 5000000000);
    return function;
}

double call_on_thread(callback function)
{
    pthread_t thread;
    if (pthread_create(&thread, 0, call, &function) == 0)
        pthread_join(thread, 0);
    return answer;
}
