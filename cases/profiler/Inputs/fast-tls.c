// A profiler whose counts lie at a fixed distance from the thread pointer.
#include "profiler.h"

static THREAD_LOCAL int calls[4] __attribute__((tls_model("initial-exec")));

static int method_entered(const char *method)
{
    return ++calls[(unsigned char)*method % (sizeof calls / sizeof *calls)];
}

void profiler_init_fast(struct profiler *profiler, const char *options)
{
    (void)options;
    profiler->method_entered = method_entered;
}
