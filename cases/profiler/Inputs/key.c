// A profiler that counts each thread's calls in a pthread key.
#include "profiler.h"
#include <pthread.h>

static pthread_key_t key;

static int method_entered(const char *method)
{
    uintptr_t calls = (uintptr_t)pthread_getspecific(key) + 1;
    (void)method;
    check_error(pthread_setspecific(key, (void *)calls), "pthread_setspecific in the module");
    return (int)calls;
}

void profiler_init_key(struct profiler *profiler, const char *options)
{
    (void)options;
    check_error(pthread_key_create(&key, NULL), "pthread_key_create in the module");
    profiler->method_entered = method_entered;
}
