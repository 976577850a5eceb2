// Linked into a failed C case, with the linker's --wrap for each function below, to note what the
// program itself keeps quiet about. evidence/record.c reads the lines.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#pragma GCC visibility push(default)
void *__real_dlopen(const char *path, int flags);
void *__real_dlsym(void *handle, const char *name);
void *__real_dlvsym(void *handle, const char *name, const char *version) __attribute__((weak));
char *__real_dlerror(void);
int __real_pthread_key_create(pthread_key_t *key, void (*destructor)(void *));
void *__real_pthread_getspecific(pthread_key_t key);
#pragma GCC visibility pop
#pragma GCC visibility push(hidden)

static char last_error[1024];
static int has_error;

// It calls nothing that is itself watched, and may run in a signal handler.
static void note(const char *kind, const char *text)
{
    char line[1200];
    int error = errno;
    const char *path = getenv("BRINGUP_NOTES");
    int notes = path ? openat(AT_FDCWD, path, O_WRONLY | O_APPEND | O_CREAT, 0600) : -1;
    int size = snprintf(line, sizeof line, "witness %s%.1100s\n", kind, text);
    if (notes >= 0) {
        (void)!write(notes, line, (size_t)size);
        close(notes);
    }
    errno = error;
}

enum { MOST_CALLS = 200 };

static void note_call(const char *name, const char *takes, const long *words, int error)
{
    char line[1024];
    int size = snprintf(line, sizeof line, "%s(", name);
    for (int i = 0; takes[i] && error; i++) {
        const char *comma = i ? ", " : "";
        size_t room = sizeof line - (size_t)size;
        if (takes[i] == 's' && words[i] && error != EFAULT)
            size += snprintf(line + size, room, "%s\"%.100s\"", comma, (const char *)words[i]);
        else if (takes[i] == 'd')
            size += snprintf(line + size, room, "%s%d", comma, (int)words[i]);
        else
            size += snprintf(line + size, room, "%s%#lx", comma, words[i]);
    }
    snprintf(line + size, sizeof line - (size_t)size, error ? ") = -1 (%.100s)" : ") = 0",
             error ? strerror(error) : "");
    note("call ", line);
}

// The error that a result stands for, or 0.
#define MINUS_ONE(result) ((int)(result) == -1 ? errno : 0)
#define MINUS_ONE_POINTER(result) ((result) == -1 ? errno : 0)
#define NULL_POINTER(result) ((result) ? 0 : errno)
#define ERROR_NUMBER(result) ((int)(result))

// Each of these functions takes whole words alone, so eight words pass its arguments on. Only a
// function's first calls are noted, so that its calls on two targets can be paired by their order.
#define CALL(name, fails, takes)                                                                   \
    __attribute__((weak, visibility("default"))) long __real_##name(long, ...);                    \
    long __wrap_##name(long a, long b, long c, long d, long e, long f, long g, long h)             \
    {                                                                                              \
        static int count;                                                                          \
        long result = __real_##name(a, b, c, d, e, f, g, h), words[] = {a, b, c, d, e, f};         \
        if (__sync_fetch_and_add(&count, 1) < MOST_CALLS)                                          \
            note_call(#name, takes, words, fails(result));                                         \
        return result;                                                                             \
    }

// harness/diagnose/calls.c makes this from calls.ini.
#ifdef WATCHED_CALLS
WATCHED_CALLS
#endif

// Asking for the error clears it, so it is kept for the program's own dlerror().
static void *noting_error(const char *kind, void *result)
{
    const char *error = result ? NULL : __real_dlerror();
    has_error = error != NULL;
    if (error) {
        snprintf(last_error, sizeof last_error, "%s", error);
        note(kind, error);
    }
    return result;
}

static void *noting_symbol(const char *kind, const char *name, void *result)
{
    if (result)
        note("found ", name);
    return noting_error(kind, result);
}

void *__wrap_dlopen(const char *path, int flags)
{
    return noting_error("dlerror dlopen: ", __real_dlopen(path, flags));
}

void *__wrap_dlsym(void *handle, const char *name)
{
    return noting_symbol("dlerror dlsym: ", name, __real_dlsym(handle, name));
}

void *__wrap_dlvsym(void *handle, const char *name, const char *version)
{
    return noting_symbol("dlerror dlvsym: ", name, __real_dlvsym(handle, name, version));
}

char *__wrap_dlerror(void)
{
    int had_error = has_error;
    has_error = 0;
    return had_error ? last_error : __real_dlerror();
}

static void (*destructors[8])(void *);
static unsigned destructor_count;
static int destructors_running;
static pthread_key_t keys[8], running_key;

static void destroy(unsigned number, void *value)
{
    __sync_fetch_and_add(&destructors_running, 1);
    running_key = keys[number];
    note("destructor-entered", "");
    destructors[number](value);
    note("destructor-left", "");
    __sync_fetch_and_sub(&destructors_running, 1);
}

#define STAND_IN(number)                                                                           \
    static void destroy_##number(void *value)                                                      \
    {                                                                                              \
        destroy(number, value);                                                                    \
    }
STAND_IN(0)
STAND_IN(1)
STAND_IN(2)
STAND_IN(3)
STAND_IN(4)
STAND_IN(5)
STAND_IN(6)
STAND_IN(7)

int __wrap_pthread_key_create(pthread_key_t *key, void (*destructor)(void *))
{
    static void (*const stand_ins[])(void *) = {destroy_0, destroy_1, destroy_2, destroy_3,
                                                destroy_4, destroy_5, destroy_6, destroy_7};
    unsigned number = destructor ? __sync_fetch_and_add(&destructor_count, 1) : ~0U;
    if (number >= sizeof stand_ins / sizeof *stand_ins)
        return __real_pthread_key_create(key, destructor);
    destructors[number] = destructor;
    int error = __real_pthread_key_create(key, stand_ins[number]);
    keys[number] = *key;
    return error;
}

void *__wrap_pthread_getspecific(pthread_key_t key)
{
    void *value = __real_pthread_getspecific(key);
    // Its own key is always empty by then, whatever the order.
    if (!value && destructors_running && key != running_key)
        note("key-empty", "");
    return value;
}
