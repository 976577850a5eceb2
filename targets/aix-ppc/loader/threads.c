#include "aix-constants.h"
#include "bridge.h"
#include "notes.h"
#include "signals.h"

#include <errno.h>
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <stdlib.h>

struct start {
    const struct descriptor *function;
    uintptr_t argument;
    sigset_t mask;
};

struct aix_thread_information {
    pthread_t thread;
    char *low;
    size_t size;
    char *high;
};

static void *start_thread(void *pointer)
{
    park_thread_pointer();
    struct start start = *(struct start *)pointer;
    free(pointer);
    signals_start_thread();
    pthread_sigmask(SIG_SETMASK, &start.mask, NULL);
    return (void *)call_aix(start.argument, 0, 0, start.function);
}

// A new thread inherits its parent's parked pointer, so it starts with every signal blocked.
static int aix_pthread_create(pthread_t *thread, const pthread_attr_t *attributes,
                              const struct descriptor *function, uintptr_t argument)
{
    struct start *start = malloc(sizeof *start);
    if (!start)
        return EAGAIN;
    sigset_t all, mask;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &mask);
    *start = (struct start){function, argument, mask};
    int error = pthread_create(thread, attributes, start_thread, start);
    pthread_sigmask(SIG_SETMASK, &mask, NULL);
    if (error)
        free(start);
    return error;
}

static int aix_pthread_getthrds_np(const pthread_t *thread, int mode,
                                   struct aix_thread_information *information, size_t size)
{
    (void)mode;
    if (!*thread)
        needs_aix_host("the listing of threads by pthread_getthrds_np");
    if (size < sizeof *information)
        return EINVAL;
    pthread_attr_t attributes;
    int error = pthread_getattr_np(*thread, &attributes);
    if (error)
        return error;
    void *low = NULL;
    size_t length = 0;
    pthread_attr_getstack(&attributes, &low, &length);
    pthread_attr_destroy(&attributes);
    *information = (struct aix_thread_information){*thread, low, length, (char *)low + length};
    return 0;
}

static int aix_pthread_attr_setstacksize(pthread_attr_t *attributes, size_t size)
{
    size_t least = PTHREAD_STACK_MIN;
    if (size < AIX_PTHREAD_STACK_MIN)
        return EINVAL;
    return pthread_attr_setstacksize(attributes, size < least ? least : size);
}

static int aix_pthread_attr_setstack(pthread_attr_t *attributes, void *low, size_t size)
{
    if (size >= AIX_PTHREAD_STACK_MIN && size < (size_t)PTHREAD_STACK_MIN)
        needs_aix_host("threads on so small a stack of the program's own");
    return pthread_attr_setstack(attributes, low, size);
}

static int aix_pthread_key_create(pthread_key_t *key, const struct descriptor *destructor)
{
    return pthread_key_create(key, bridge_callback(destructor));
}

static int aix_pthread_once(pthread_once_t *once, const struct descriptor *function)
{
    return pthread_once(once, bridge_callback(function));
}

static int aix_pthread_atfork(const struct descriptor *before, const struct descriptor *parent,
                              const struct descriptor *child)
{
    return pthread_atfork(bridge_callback(before), bridge_callback(parent), bridge_callback(child));
}

static int aix_pthread_mutexattr_settype(pthread_mutexattr_t *attributes, int type)
{
    static const struct translation types[] = {
        SAME_NAME(PTHREAD_MUTEX_NORMAL),
        SAME_NAME(PTHREAD_MUTEX_ERRORCHECK),
        SAME_NAME(PTHREAD_MUTEX_RECURSIVE),
    };
    return pthread_mutexattr_settype(attributes, value_to_host(types, COUNT(types), type));
}

static int aix_pthread_condattr_setclock(pthread_condattr_t *attributes, int clock_high, int clock)
{
    return clock_high ? EINVAL : pthread_condattr_setclock(attributes, clock_to_host(clock));
}

static int aix_pthread_barrier_wait(pthread_barrier_t *barrier)
{
    int result = pthread_barrier_wait(barrier);
    return result == PTHREAD_BARRIER_SERIAL_THREAD ? AIX_PTHREAD_BARRIER_SERIAL_THREAD : result;
}

const struct import thread_imports[] = {
    BRIDGED_STATUS(pthread_create),
    BRIDGED_STATUS(pthread_getthrds_np),
    BRIDGED_STATUS(pthread_attr_setstack),
    BRIDGED_STATUS(pthread_attr_setstacksize),
    BRIDGED_STATUS(pthread_key_create),
    BRIDGED_STATUS(pthread_once),
    BRIDGED_STATUS(pthread_atfork),
    BRIDGED_STATUS(pthread_mutexattr_settype),
    BRIDGED_STATUS(pthread_condattr_setclock),
    BRIDGED_STATUS(pthread_barrier_wait),
    DIRECT_STATUS(pthread_join),
    DIRECT_STATUS(pthread_detach),
    DIRECT_STATUS(pthread_key_delete),
    DIRECT_STATUS(pthread_setspecific),
    DIRECT_STATUS(pthread_attr_init),
    DIRECT_STATUS(pthread_attr_destroy),
    DIRECT_STATUS(pthread_attr_setdetachstate),
    DIRECT_STATUS(pthread_attr_setguardsize),
    DIRECT_STATUS(pthread_attr_getdetachstate),
    DIRECT_STATUS(pthread_attr_getguardsize),
    DIRECT_STATUS(pthread_attr_getstack),
    DIRECT_STATUS(pthread_attr_getstacksize),
    DIRECT_STATUS(pthread_mutexattr_init),
    DIRECT_STATUS(pthread_mutexattr_destroy),
    DIRECT_STATUS(pthread_condattr_init),
    DIRECT_STATUS(pthread_condattr_destroy),
    DIRECT_STATUS(pthread_mutex_init),
    DIRECT_STATUS(pthread_mutex_destroy),
    DIRECT_STATUS(pthread_cond_init),
    DIRECT_STATUS(pthread_cond_destroy),
    DIRECT_STATUS(pthread_rwlock_init),
    DIRECT_STATUS(pthread_rwlock_destroy),
    DIRECT_STATUS(pthread_barrier_init),
    DIRECT_STATUS(pthread_barrier_destroy),
    DIRECT_STATUS(pthread_mutex_lock),
    DIRECT_STATUS(pthread_mutex_trylock),
    DIRECT_STATUS(pthread_mutex_timedlock),
    DIRECT_STATUS(pthread_mutex_unlock),
    DIRECT_STATUS(pthread_cond_signal),
    DIRECT_STATUS(pthread_cond_broadcast),
    DIRECT_STATUS(pthread_cond_wait),
    DIRECT_STATUS(pthread_cond_timedwait),
    DIRECT_STATUS(pthread_rwlock_unlock),
    DIRECT_STATUS(pthread_rwlock_rdlock),
    DIRECT_STATUS(pthread_rwlock_wrlock),
    DIRECT_STATUS(pthread_rwlock_tryrdlock),
    DIRECT_STATUS(pthread_rwlock_trywrlock),
    DIRECT(pthread_self),
    DIRECT(pthread_equal),
    DIRECT(pthread_exit),
    DIRECT(pthread_getspecific),
    DIRECT(sched_yield),
    DIRECT(sem_init),
    DIRECT(sem_destroy),
    DIRECT(sem_getvalue),
    DIRECT(sem_post),
    DIRECT(sem_wait),
    DIRECT(sem_trywait),
    DIRECT(sem_timedwait),
    {0},
};
