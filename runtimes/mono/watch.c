// Tells bringup the names of Mono's code, and how far Mono has got. It is the runtime's
// `watch-library`, and listens as a profiler does, to events that leave the generated code as it is.
// It declares what it uses, since a port may have no headers installed.
#include <bringup/preloaded.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct MonoMethod MonoMethod;
typedef void OnMethod(void *profiler, MonoMethod *method);
typedef void OnCode(void *profiler, MonoMethod *method, void *code);
typedef void OnBuffer(void *profiler, const void *start, unsigned long long size, int kind,
                      const void *data);
typedef void OnRuntime(void *profiler);

// The program may be a script that starts Mono, or no Mono at all.
#define MONO __attribute__((weak))
MONO void *mono_profiler_create(void *profiler);
MONO void mono_profiler_set_jit_begin_callback(void *handle, OnMethod *callback);
MONO void mono_profiler_set_jit_done_callback(void *handle, OnCode *callback);
MONO void mono_profiler_set_jit_code_buffer_callback(void *handle, OnBuffer *callback);
MONO void mono_profiler_set_method_begin_invoke_callback(void *handle, OnMethod *callback);
MONO void mono_profiler_set_method_end_invoke_callback(void *handle, OnMethod *callback);
MONO void mono_profiler_set_runtime_initialized_callback(void *handle, OnRuntime *callback);
MONO char *mono_method_full_name(MonoMethod *method, int with_signature);
MONO const char *mono_method_get_name(MonoMethod *method);
MONO void *mono_jit_info_get_code_start(void *code);
MONO int mono_jit_info_get_code_size(void *code);
MONO void mono_free(void *memory);

static int code_map, progress;
static pthread_t first_thread;
// What Mono compiles to report a fault is the same wherever that was, and is no progress.
static int has_faulted;

// One write for each line, so that a crash loses nothing and threads do not mix their lines.
static void write_line(int file, const char *start, const char *rest)
{
    char line[512];
    int size = snprintf(line, sizeof line, "%.60s%.440s\n", start, rest);
    (void)!write(file, line, (size_t)size);
}

static void name_code(const void *start, unsigned long size, const char *name)
{
    char place[64];
    snprintf(place, sizeof place, "%lx %lx ", (unsigned long)start, size);
    write_line(code_map, place, name);
}

// Two threads race to compile what they share.
static void note_step(const char *verb, MonoMethod *method)
{
    if (has_faulted)
        return;
    if (!pthread_equal(pthread_self(), first_thread)) {
        write_line(progress, "!unsteady", "");
        return;
    }
    char *name = mono_method_full_name(method, 1);
    // This is how the exception for a fault is made. Those made at start-up take a message.
    if (strcmp(verb, "calling ") == 0 && strstr(name, "Exception:.ctor ()"))
        has_faulted = 1;
    if (!has_faulted)
        write_line(progress, verb, name);
    mono_free(name);
}

static void on_compiling(void *profiler, MonoMethod *method)
{
    (void)profiler;
    note_step("compiling ", method);
}

static void on_compiled(void *profiler, MonoMethod *method, void *code)
{
    (void)profiler;
    note_step("compiled ", method);
    if (!code)
        return;
    char *name = mono_method_full_name(method, 0);
    name_code(mono_jit_info_get_code_start(code), (unsigned long)mono_jit_info_get_code_size(code),
              name);
    mono_free(name);
}

static void on_buffer(void *profiler, const void *start, unsigned long long size, int kind,
                      const void *data)
{
    // In the order of MonoProfilerCodeBufferType. The first is a method, which has its own name.
    static const char *const names[] = {NULL,
                                        "(method trampoline)",
                                        "(unbox trampoline)",
                                        "(IMT trampoline)",
                                        "(generics trampoline)",
                                        "(specific trampoline)",
                                        "(helper trampoline)",
                                        "(monitor trampoline)",
                                        "(delegate trampoline)",
                                        "(exception trampoline)"};
    (void)profiler;
    (void)data;
    if (kind > 0 && (size_t)kind < sizeof names / sizeof *names)
        name_code(start, (unsigned long)size, names[kind]);
}

// Mono says this of a call from C, before it has compiled the method.
static void on_calling(void *profiler, MonoMethod *method)
{
    (void)profiler;
    note_step("calling ", method);
    if (strcmp(mono_method_get_name(method), "Main") == 0)
        write_line(progress, "!started", "");
}

static void on_returned(void *profiler, MonoMethod *method)
{
    (void)profiler;
    note_step("finished ", method);
}

static void on_initialised(void *profiler)
{
    (void)profiler;
    if (!has_faulted)
        write_line(progress, "initialised ", "the runtime");
}

static int open_log(const char *variable)
{
    const char *path = getenv(variable);
    return path ? open(path, O_WRONLY | O_CREAT | O_APPEND, 0600) : -1;
}

ON_LOAD
{
    if (!mono_profiler_create)
        return;
    // A child has addresses of its own, and may be for another CPU.
    unsetenv("LD_PRELOAD");
    code_map = open_log("BRINGUP_CODE_MAP");
    progress = open_log("BRINGUP_PROGRESS");
    first_thread = pthread_self();
    write_line(progress, "loaded ", "the runtime");
    void *handle = mono_profiler_create(NULL);
    mono_profiler_set_jit_begin_callback(handle, on_compiling);
    mono_profiler_set_jit_done_callback(handle, on_compiled);
    mono_profiler_set_jit_code_buffer_callback(handle, on_buffer);
    mono_profiler_set_method_begin_invoke_callback(handle, on_calling);
    mono_profiler_set_method_end_invoke_callback(handle, on_returned);
    mono_profiler_set_runtime_initialized_callback(handle, on_initialised);
}
