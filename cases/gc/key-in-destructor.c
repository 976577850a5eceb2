// One key's destructor can still read a key that was created after it.
// NEEDS: gc/key-per-thread.c
// UNSUPPORTED: route=stand-in
// REASON: needs an AIX host: the stand-in's destructors run in glibc's order
// RUN: %cc %s -o %t && %run %t
#include <bringup/threads.h>

// POSIX leaves the order open. gc/destructor-order.c shows how not to depend on it.
static pthread_key_t profiler_key, thread_key;
static void *found;

static void flush_profile(void *value)
{
    (void)value;
    found = pthread_getspecific(thread_key);
}

static void forget_thread(void *value)
{
    (void)value;
}

static void *work(void *value)
{
    check_error(pthread_setspecific(thread_key, value), "pthread_setspecific");
    check_error(pthread_setspecific(profiler_key, value), "pthread_setspecific");
    return NULL;
}

int main(void)
{
    check_error(pthread_key_create(&profiler_key, flush_profile), "pthread_key_create");
    check_error(pthread_key_create(&thread_key, forget_thread), "pthread_key_create");
    join_thread(start_thread(work, &found));
    check(found == &found, "the other key is not yet cleared");
    return 0;
}
