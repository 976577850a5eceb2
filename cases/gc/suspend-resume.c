// A signal stops a running thread until a second signal lets it go on.
// NEEDS: gc/key-in-handler.c
// NEEDS: gc/stack-bounds-thread.c
// REQUIRES: hook=context_registers, hook=context_sp, hook=stack_bounds
// RUN: %cc %s -o %t && %run %t
#include "Inputs/world.h"

static sem_t attached;
static volatile unsigned long progress;
static volatile sig_atomic_t finished;

static void *work(void *unused)
{
    attach_thread();
    sem_post(&attached);
    while (!finished)
        progress++;
    return unused;
}

int main(void)
{
    open_world();
    open_semaphore(&attached);
    pthread_t thread = start_thread(work, NULL);
    await(&attached);
    for (int round = 0; round < 20; round++) {
        stop_world();
        unsigned long when_stopped = progress;
        nap();
        check(progress == when_stopped, "a stopped thread makes no progress");
        start_world();
        while (progress == when_stopped)
            nap();
    }
    finished = 1;
    join_thread(thread);
    return 0;
}
