// A pthread key starts empty in each thread and holds that thread's own value.
// NEEDS: boot/threads.c
// RUN: %cc %s -o %t && %run %t
#include <bringup/threads.h>

static pthread_key_t key;

static void *set_own_value(void *value)
{
    check(pthread_getspecific(key) == NULL, "a new thread's value is null");
    check_error(pthread_setspecific(key, value), "pthread_setspecific");
    return pthread_getspecific(key);
}

int main(void)
{
    static char mine, theirs;
    check_error(pthread_key_create(&key, NULL), "pthread_key_create");
    check_error(pthread_setspecific(key, &mine), "pthread_setspecific");
    check(join_thread(start_thread(set_own_value, &theirs)) == &theirs, "a thread reads its value");
    check(pthread_getspecific(key) == &mine, "the main thread's value is untouched");
    return 0;
}
