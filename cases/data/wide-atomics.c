// A 64-bit counter can be shared by threads with no library beyond libc, and carries in one step.
// NEEDS: boot/threads.c
// TRAIT: the compiler knows of no 64-bit atomic instruction
// REASON: link with -latomic, which takes a lock; on x86, build with -march=i586
// FAILS-WITH: [Uu]ndefined .*__atomic_[a-z_]+_8
// RUN: %cc %s -o %t && %run %t
#include <bringup/atomics.h>
#include <bringup/threads.h>

#ifdef HAS_STDATOMIC
enum { ROUNDS = 20000 };
// Every second addition carries into the high half.
static const uint64_t step = 0x80000000;
static _Atomic uint64_t counter;

static void *count(void *unused)
{
    for (int i = 0; i < ROUNDS; i++)
        atomic_fetch_add(&counter, step);
    return unused;
}

int main(void)
{
    pthread_t other = start_thread(count, NULL);
    count(NULL);
    join_thread(other);
    check(atomic_load(&counter) == step * 2 * ROUNDS, "no addition or carry is lost");
    return 0;
}
#endif
