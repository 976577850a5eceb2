// A helper thread, such as a finalizer or a timer, can be started with a stack of 64 KiB.
// NEEDS: boot/threads.c
// UNSUPPORTED: route=stand-in
// REASON: needs an AIX host: the stand-in's threads are glibc's
// TRAIT: the least stack that a thread may have is over 64 KiB
// REASON: ask for no less than sysconf(_SC_THREAD_STACK_MIN), and check the result
// FAILS-WITH: failed: a stack of 64 KiB is enough for libc
// RUN: %cc %s -o %t && %run %t
#include <bringup/threads.h>
#include <unistd.h>

enum { WANTED = 64 * 1024 };
static int ran;

static void *helper(void *unused)
{
    (void)unused;
    return &ran;
}

int main(void)
{
    pthread_attr_t attributes;
    long least = sysconf(_SC_THREAD_STACK_MIN);
    size_t size = least > WANTED ? (size_t)least : WANTED;
    printf("the least stack is %ld bytes\n", least);
    check(join_thread(start_thread_with_stack(helper, size)) == &ran, "the thread runs");

    check_error(pthread_attr_init(&attributes), "pthread_attr_init");
    check(pthread_attr_setstacksize(&attributes, WANTED) == 0,
          "a stack of 64 KiB is enough for libc");
    return 0;
}
