// A key is cleared before its destructor runs, and one that sets it again outlasts the other keys.
// NEEDS: gc/key-per-thread.c
// RUN: %cc %s -o %t && %run %t
#include <bringup/threads.h>

// POSIX leaves the order open, so the runtime's key is created between two of a library's.
static pthread_key_t earlier_key, runtime_key, later_key;
static int postponed, library_cleanups, cleanups_before_detach = -1;

static void clean_library(void *value)
{
    (void)value;
    library_cleanups++;
}

static void detach(void *value)
{
    check(pthread_getspecific(runtime_key) == NULL, "the key is cleared before its destructor");
    if (!postponed++) {
        check_error(pthread_setspecific(runtime_key, value), "pthread_setspecific in a destructor");
        return;
    }
    cleanups_before_detach = library_cleanups;
}

static void *work(void *value)
{
    check_error(pthread_setspecific(earlier_key, value), "pthread_setspecific");
    check_error(pthread_setspecific(runtime_key, value), "pthread_setspecific");
    check_error(pthread_setspecific(later_key, value), "pthread_setspecific");
    return NULL;
}

int main(void)
{
    check_error(pthread_key_create(&earlier_key, clean_library), "pthread_key_create");
    check_error(pthread_key_create(&runtime_key, detach), "pthread_key_create");
    check_error(pthread_key_create(&later_key, clean_library), "pthread_key_create");
    join_thread(start_thread(work, &postponed));
    check(cleanups_before_detach >= 0, "a destructor that sets its key runs again");
    check_equal(cleanups_before_detach, 2, "the other destructors run before the detach");
    return 0;
}
