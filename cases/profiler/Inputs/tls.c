// A profiler that counts each thread's calls in a thread-local variable, from a value of 100.
#include "profiler.h"

static THREAD_LOCAL int calls = 100;

static int method_entered(const char *method)
{
    (void)method;
    return ++calls;
}

void profiler_init_tls(struct profiler *profiler, const char *options)
{
    (void)options;
    profiler->method_entered = method_entered;
}
