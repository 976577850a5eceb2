// A module's thread-local variable is set up for each thread, even one that is older than the load.
// NEEDS: profiler/module-init.c
// NEEDS: boot/threads.c
// REQUIRES: tls
// REASON: the target has no __thread; profiler/module-key.c tests the alternative
// RUN: %cc %shared %S/Inputs/tls.c -o libprofiler-tls%so
// RUN: %cc %s -o %t && %run %t %so
#include "Inputs/loader.h"
#include <bringup/threads.h>

static struct profiler profiler;
static sem_t loaded;

static void *enter_once(void *step)
{
    await(&loaded);
    check_equal(profiler.method_entered("Work"), 101, step);
    return NULL;
}

int main(int argc, char **argv)
{
    check(argc == 2, "the module suffix is given");
    open_semaphore(&loaded);
    pthread_t older = start_thread(enter_once, "a thread from before the load has its own count");
    profiler = start_profiler("./", "tls", argv[1], "");
    check_equal(profiler.method_entered("Main"), 101, "the variable has its initial value");
    sem_post(&loaded);
    join_thread(older);
    sem_post(&loaded);
    join_thread(start_thread(enter_once, "a thread from after the load has its own count"));
    check_equal(profiler.method_entered("Main"), 102, "the main thread's count is untouched");
    return 0;
}
