// C's side of the cases for cgo.
#include <pthread.h>

double visit(int depth, double real);

// The values that it keeps across the callback are in callee-saved registers.
double descend(int depth, double real)
{
    static volatile double half = 0.5;
    static volatile int one = 1;
    double a = real + half, b = a + half, c = b + half, d = c + half;
    int i = depth + one, j = i + one, k = j + one, l = k + one;
    double below = visit(depth, real);
    return below + (d - c) * (b - a) * 4 * (l - k) * (j - i);
}

static void *visit_from_thread(void *result)
{
    *(double *)result = descend(3, 0.25);
    return NULL;
}

double descend_on_own_thread(void)
{
    pthread_t thread;
    double result = -1;
    if (pthread_create(&thread, NULL, visit_from_thread, &result) == 0)
        pthread_join(thread, NULL);
    return result;
}
