// The library of the event `collection`: a thread that collects whenever bringup asks, from the time
// at which the program's first method is compiled. The methods of Mono's own class libraries are not
// under test, though their wrappers are. It declares what it uses, since a port may have no headers.
#include <bringup/interrupt.h>
#include <stdio.h>
#include <stdlib.h>

typedef void OnCode(void *profiler, void *method, void *code);
typedef void OnRuntime(void *profiler);

// The program may be a script that starts Mono, or no Mono at all.
#define MONO __attribute__((weak))
MONO void *mono_profiler_create(void *profiler);
MONO void mono_profiler_set_jit_done_callback(void *handle, OnCode *callback);
MONO void mono_profiler_set_runtime_shutdown_begin_callback(void *handle, OnRuntime *callback);
MONO void *mono_jit_info_get_code_start(void *code);
MONO int mono_jit_info_get_code_size(void *code);
MONO unsigned mono_method_get_token(void *method);
MONO void *mono_method_get_class(void *method);
MONO void *mono_class_get_image(void *class);
MONO const char *mono_image_get_name(void *image);
MONO void *mono_get_root_domain(void);
MONO void *mono_thread_attach(void *domain);
MONO void mono_thread_detach(void *thread);
MONO void mono_gc_collect(int generation);

static pthread_mutex_t collecting = PTHREAD_MUTEX_INITIALIZER;
static int has_started, has_ended;

// The collector goes on knowing the thread, and Mono does not wait for it to end.
static void introduce_thread(void)
{
    mono_thread_detach(mono_thread_attach(mono_get_root_domain()));
}

static void collect(void)
{
    pthread_mutex_lock(&collecting);
    if (!has_ended)
        mono_gc_collect(0);
    pthread_mutex_unlock(&collecting);
}

static void on_compiled(void *profiler, void *method, void *code)
{
    (void)profiler;
    const char *image = mono_image_get_name(mono_class_get_image(mono_method_get_class(method)));
    if (strcmp(image, "mscorlib") != 0 && strncmp(image, "System", strlen("System")) != 0) {
        if (!__atomic_exchange_n(&has_started, 1, __ATOMIC_SEQ_CST))
            collect_on_demand(introduce_thread, collect);
    } else if (code && mono_method_get_token(method)) {
        char line[64];
        unsigned long start = (unsigned long)mono_jit_info_get_code_start(code);
        snprintf(line, sizeof line, "skip %lx %lx\n", start,
                 start + (unsigned long)mono_jit_info_get_code_size(code));
        interrupt_say(line);
    }
}

static void on_shutdown(void *profiler)
{
    (void)profiler;
    interrupt_say("done\n");
    pthread_mutex_lock(&collecting);
    has_ended = 1;
    pthread_mutex_unlock(&collecting);
}

__attribute__((constructor)) static void listen_to_mono(void)
{
    if (!mono_profiler_create)
        return;
    // A child may be for another CPU.
    unsetenv("LD_PRELOAD");
    void *handle = mono_profiler_create(NULL);
    mono_profiler_set_jit_done_callback(handle, on_compiled);
    mono_profiler_set_runtime_shutdown_begin_callback(handle, on_shutdown);
}
