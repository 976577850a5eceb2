// A profiler that keeps events in memory and writes them, at shutdown, to the file in its options.
#include "profiler.h"

enum { MAX_EVENTS = 16 };
static const char *path, *events[MAX_EVENTS];
static int calls;

static int method_entered(const char *method)
{
    check(calls < MAX_EVENTS, "the log has room");
    events[calls] = method;
    return ++calls;
}

static void write_log(void)
{
    FILE *output = fopen(path, "w");
    check_call(output != NULL, "fopen in the module");
    for (int i = 0; i < calls; i++)
        fprintf(output, "enter %s\n", events[i]);
    fprintf(output, "%d calls\n", calls);
    check_call(fclose(output) == 0, "fclose in the module");
}

void profiler_init_log(struct profiler *profiler, const char *options)
{
    path = options;
    profiler->method_entered = method_entered;
    profiler->shutdown = write_log;
}
