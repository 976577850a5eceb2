// Threads start, share a mutex, and hand their results to pthread_join.
// NEEDS: boot/output.c
// RUN: %cc %s -o %t && %run %t
#include <bringup/threads.h>

enum { THREADS = 4, ROUNDS = 1000 };
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static uintptr_t total;

static void *count(void *argument)
{
    for (int i = 0; i < ROUNDS; i++) {
        check_error(pthread_mutex_lock(&lock), "pthread_mutex_lock");
        total++;
        check_error(pthread_mutex_unlock(&lock), "pthread_mutex_unlock");
    }
    return argument;
}

int main(void)
{
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++)
        threads[i] = start_thread(count, &threads[i]);
    for (int i = 0; i < THREADS; i++)
        check(join_thread(threads[i]) == &threads[i], "pthread_join gives the thread's result");
    check_equal(total, (uintptr_t)THREADS * ROUNDS, "every increment is counted");
    return 0;
}
