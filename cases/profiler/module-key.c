// A module keeps state for each thread in a pthread key, which needs no __thread.
// NEEDS: profiler/module-init.c
// NEEDS: gc/key-per-thread.c
// RUN: %cc %shared %S/Inputs/key.c -o libprofiler-key%so
// RUN: %cc %s -o %t && %run %t %so
#include "Inputs/loader.h"
#include <bringup/threads.h>

static struct profiler profiler;

static void *enter_once(void *unused)
{
    check_equal(profiler.method_entered("Work"), 1, "another thread has its own count");
    return unused;
}

int main(int argc, char **argv)
{
    pthread_key_t runtime_key;
    check(argc == 2, "the module suffix is given");
    check_error(pthread_key_create(&runtime_key, NULL), "pthread_key_create");
    check_error(pthread_setspecific(runtime_key, &profiler), "pthread_setspecific");
    profiler = start_profiler("./", "key", argv[1], "");
    check_equal(profiler.method_entered("Main"), 1, "the module's key starts empty");
    join_thread(start_thread(enter_once, NULL));
    check_equal(profiler.method_entered("Main"), 2, "the main thread's count is untouched");
    check(pthread_getspecific(runtime_key) == &profiler, "the program's own key is untouched");
    return 0;
}
