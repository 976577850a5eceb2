// A thread that is blocked in a system call can be stopped, and the call then goes on.
// NEEDS: gc/suspend-resume.c
// REQUIRES: hook=context_registers, hook=context_sp, hook=stack_bounds
// RUN: %cc %s -o %t && %run %t
#include "Inputs/world.h"
#include <unistd.h>

static sem_t attached;
static int ends[2];

static void *read_byte(void *unused)
{
    char byte = 0;
    attach_thread();
    sem_post(&attached);
    check_call(read(ends[0], &byte, 1) == 1, "read goes on after a suspension");
    check_equal(byte, 'x', "read gives the byte");
    return unused;
}

int main(void)
{
    open_world();
    open_semaphore(&attached);
    check_call(pipe(ends) == 0, "pipe");
    pthread_t thread = start_thread(read_byte, NULL);
    await(&attached);
    // Nothing tells when the thread has reached read, so it is stopped many times.
    for (int round = 0; round < 20; round++) {
        nap();
        stop_world();
        start_world();
    }
    check_call(write(ends[1], "x", 1) == 1, "write");
    join_thread(thread);
    return 0;
}
