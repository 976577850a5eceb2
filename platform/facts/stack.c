// UNSUPPORTED: route=build-only
// RUN: for way in 1 2 3 4 5 6; do \
// RUN:   if %cc -w %s -DWAY=$way -o %t 2>/dev/null; then %run %t || true; fi; done
// RUN: echo fact stack-bounds-thread none; echo fact stack-bounds-main none
#include "fact.h"

#include <pthread.h>
#include <sys/resource.h>
#if WAY == 5
#include <pthread_np.h>
#elif WAY == 6
#include <thread.h>
#endif

// Returns the name of the call.
static const char *ask(char **low, size_t *size)
{
#if WAY <= 1
    pthread_attr_t attributes;
    if (pthread_getattr_np(pthread_self(), &attributes) == 0)
        pthread_attr_getstack(&attributes, (void **)low, size);
    return "pthread_getattr_np";
#elif WAY == 2
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    if (pthread_attr_get_np(pthread_self(), &attributes) == 0)
        pthread_attr_getstack(&attributes, (void **)low, size);
    return "pthread_attr_get_np";
#elif WAY == 3
    struct __pthrdsinfo information;
    pthread_t self = pthread_self();
    char registers[1024];
    int room = sizeof registers;
    if (pthread_getthrds_np(&self, PTHRDSINFO_QUERY_ALL, &information, sizeof information,
                            registers, &room) == 0) {
        *low = information.__pi_stackaddr;
        *size = (size_t)((char *)information.__pi_stackend - *low);
    }
    return "pthread_getthrds_np";
#elif WAY == 4
    *size = pthread_get_stacksize_np(pthread_self());
    *low = (char *)pthread_get_stackaddr_np(pthread_self()) - *size;
    return "pthread_get_stackaddr_np";
#else
    stack_t stack = {0};
#if WAY == 5
    pthread_stackseg_np(pthread_self(), &stack);
#else
    thr_stksegment(&stack);
#endif
    *size = stack.ss_size;
    *low = (char *)stack.ss_sp - *size;
    return WAY == 5 ? "pthread_stackseg_np" : "thr_stksegment";
#endif
}

static void try_way(const char *name, size_t least)
{
    char *low = NULL, local;
    size_t size = 0;
    const char *call = ask(&low, &size);
    if ((uintptr_t)&local - (uintptr_t)low < size && size >= least)
        fact(name, call);
}

static void *in_thread(void *unused)
{
    try_way("stack-bounds-thread", 0);
    return unused;
}

int main(void)
{
    pthread_t thread;
    struct rlimit limit;
    // Some report only the part of the main stack that has been used so far.
    int limited = getrlimit(RLIMIT_STACK, &limit) == 0 && limit.rlim_cur < 16 << 20;
    try_way("stack-bounds-main", limited ? limit.rlim_cur / 2 : 1 << 20);
    check_error(pthread_create(&thread, NULL, in_thread, NULL), "pthread_create");
    return pthread_join(thread, NULL);
}
