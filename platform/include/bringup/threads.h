// Starting and waiting for threads, for cases that are about something else.
#ifndef BRINGUP_THREADS_H
#define BRINGUP_THREADS_H

#include <bringup/case.h>
#include <pthread.h>
#include <semaphore.h>
#include <time.h>

static inline pthread_t start_thread(void *(*body)(void *), void *argument)
{
    pthread_t thread;
    check_error(pthread_create(&thread, NULL, body, argument), "pthread_create");
    return thread;
}

static inline pthread_t start_thread_with_stack(void *(*body)(void *), size_t stack_size)
{
    pthread_attr_t attributes;
    pthread_t thread;
    check_error(pthread_attr_init(&attributes), "pthread_attr_init");
    check_error(pthread_attr_setstacksize(&attributes, stack_size), "pthread_attr_setstacksize");
    check_error(pthread_create(&thread, &attributes, body, NULL), "pthread_create");
    pthread_attr_destroy(&attributes);
    return thread;
}

static inline void *join_thread(pthread_t thread)
{
    void *result = NULL;
    check_error(pthread_join(thread, &result), "pthread_join");
    return result;
}

static inline void open_semaphore(sem_t *semaphore)
{
    check_call(sem_init(semaphore, 0, 0) == 0, "sem_init");
}

// Waits through any signals that arrive. The case's timeout is the deadline.
static inline void await(sem_t *semaphore)
{
    while (sem_wait(semaphore) != 0)
        check_call(errno == EINTR, "sem_wait");
}

// Lets other threads run for a millisecond or more. No verdict may depend on how long.
static inline void nap(void)
{
    struct timespec millisecond = {0, 1000000};
    nanosleep(&millisecond, NULL);
}

#endif
