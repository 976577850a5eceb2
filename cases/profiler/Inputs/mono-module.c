// A Mono profiler that counts the entries to and exits from methods named Counted. It declares
// what it uses of Mono's API, so that it builds without Mono's headers.
#include <stdio.h>
#include <string.h>

enum { INSTRUMENT_ENTER = 1 << 1, INSTRUMENT_LEAVE = 1 << 3 };

typedef struct {
    int entered, left;
} Counts;

typedef void (*CallEvent)(Counts *counts, void *method, void *context);

void *mono_profiler_create(Counts *counts);
void mono_profiler_set_call_instrumentation_filter_callback(void *handle,
                                                            int (*)(Counts *, void *));
void mono_profiler_set_method_enter_callback(void *handle, CallEvent);
void mono_profiler_set_method_leave_callback(void *handle, CallEvent);
void mono_profiler_set_runtime_shutdown_end_callback(void *handle, void (*)(Counts *));
const char *mono_method_get_name(void *method);

static int choose(Counts *counts, void *method)
{
    (void)counts;
    return strcmp(mono_method_get_name(method), "Counted") ? 0
                                                           : INSTRUMENT_ENTER | INSTRUMENT_LEAVE;
}

static void enter(Counts *counts, void *method, void *context)
{
    (void)method, (void)context;
    counts->entered++;
}

static void leave(Counts *counts, void *method, void *context)
{
    (void)method, (void)context;
    counts->left++;
}

static void report(Counts *counts)
{
    printf("entered %d, left %d\n", counts->entered, counts->left);
}

void mono_profiler_init_count(const char *description)
{
    static Counts counts;
    void *handle = mono_profiler_create(&counts);
    printf("loaded as %s\n", description);
    mono_profiler_set_call_instrumentation_filter_callback(handle, choose);
    mono_profiler_set_method_enter_callback(handle, enter);
    mono_profiler_set_method_leave_callback(handle, leave);
    mono_profiler_set_runtime_shutdown_end_callback(handle, report);
}
