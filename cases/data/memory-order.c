// A thread that sees an object published with a release store also sees what was put in it.
// NEEDS: boot/threads.c
// UNSUPPORTED: route=qemu-user || route=stand-in || route=vm
// REASON: qemu orders memory as this machine does, so a missing barrier would pass
// RUN: %cc %s -o %t && %run %t
#include <bringup/atomics.h>
#include <bringup/threads.h>

#ifdef HAS_STDATOMIC
enum { OBJECTS = 200000 };
static volatile int fields[OBJECTS + 1];
static atomic_int newest;
static sem_t watching;

// Neither thread waits for the other's turn, so a single CPU is no slower, though it proves less.
static void *watch(void *unused)
{
    sem_post(&watching);
    for (int seen = 0; seen < OBJECTS;) {
        seen = atomic_load_explicit(&newest, memory_order_acquire);
        check_equal(fields[seen], seen, "a published object has its field set");
    }
    return unused;
}

int main(void)
{
    open_semaphore(&watching);
    pthread_t watcher = start_thread(watch, NULL);
    await(&watching);
    for (int i = 1; i <= OBJECTS; i++) {
        fields[i] = i;
        atomic_store_explicit(&newest, i, memory_order_release);
    }
    join_thread(watcher);
    return 0;
}
#endif
