// A profiler that uses a function and a variable of the program that loads it.
#include "profiler.h"

extern int runtime_calls;
void runtime_count_call(void);

static int method_entered(const char *method)
{
    (void)method;
    runtime_count_call();
    return runtime_calls;
}

void profiler_init_client(struct profiler *profiler, const char *options)
{
    (void)options;
    profiler->method_entered = method_entered;
}
