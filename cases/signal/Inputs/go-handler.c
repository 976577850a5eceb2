// A handler that is there before Go's runtime starts, and that mends a fault of C's own.
#define _GNU_SOURCE
#include <signal.h>
#include <stddef.h>
#include <sys/mman.h>

enum { SIZE = 1 << 16 };
static char *page;
static volatile int faults;

static void mend(int number, siginfo_t *info, void *context)
{
    (void)number, (void)context;
    faults += (char *)info->si_addr == page ? 1 : 100;
    mprotect(page, SIZE, PROT_READ | PROT_WRITE);
}

__attribute__((constructor)) static void install(void)
{
    struct sigaction action = {.sa_sigaction = mend, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    page = mmap(NULL, SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    mprotect(page, SIZE, PROT_NONE);
    sigaction(SIGSEGV, &action, NULL);
}

int touch_page(void)
{
    mprotect(page, SIZE, PROT_NONE);
    *(volatile char *)page = 1;
    return faults;
}
