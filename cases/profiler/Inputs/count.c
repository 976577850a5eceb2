// A profiler that counts calls in its own data, and needs nothing from outside.
#include "profiler.h"

static int calls;

static int method_entered(const char *method)
{
    (void)method;
    return ++calls;
}

void profiler_init_count(struct profiler *profiler, const char *options)
{
    (void)options;
    profiler->method_entered = method_entered;
}
