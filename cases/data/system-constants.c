// The system's constants have the numbers that a binding copied from the first port's headers.
// NEEDS: boot/output.c
// TRAIT: some flags, signals or errors have other numbers than on x86 Linux
// REASON: generate your bindings' constants from this target's headers
// FAILS-WITH: failed: each constant has its copied number
// RUN: %cc %s -o %t && %run %t
#include <bringup/case.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/resource.h>

static int differences;

static void compare(const char *name, long here, long copied)
{
    if (here == copied)
        return;
    printf("%s is 0x%lx, and not 0x%lx\n", name, here, copied);
    differences++;
}

#define COPIED(name, number) compare(#name, name, number)

int main(void)
{
    COPIED(MAP_ANONYMOUS, 0x20);
    COPIED(MAP_FIXED, 0x10);
#ifdef MAP_NORESERVE
    COPIED(MAP_NORESERVE, 0x4000);
#endif
    COPIED(O_CREAT, 0x40);
    COPIED(O_APPEND, 0x400);
    COPIED(O_NONBLOCK, 0x800);
#ifdef O_DIRECTORY
    COPIED(O_DIRECTORY, 0x10000);
#endif
    COPIED(SIGBUS, 7);
    COPIED(SIGUSR1, 10);
    COPIED(SIGCHLD, 17);
    COPIED(SIGPROF, 27);
    COPIED(SIG_SETMASK, 2);
    COPIED(SA_SIGINFO, 4);
    COPIED(SA_ONSTACK, 0x8000000);
    COPIED(EAGAIN, 11);
    COPIED(ENOSYS, 38);
    COPIED(ETIMEDOUT, 110);
    COPIED(RLIMIT_NOFILE, 7);
    check(!differences, "each constant has its copied number");
    return 0;
}
