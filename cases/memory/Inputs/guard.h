// Guard pages of a given size, as a runtime puts at the end of a stack or a heap.
#ifndef GUARD_H
#define GUARD_H

#include <bringup/signals.h>
#include <setjmp.h>
#include <sys/mman.h>
#include <unistd.h>

static sigjmp_buf recovery;

static inline void on_fault(int number, siginfo_t *info, void *context)
{
    (void)number;
    (void)info;
    (void)context;
    siglongjmp(recovery, 1);
}

static inline int is_writable(volatile char *byte)
{
    if (sigsetjmp(recovery, 1))
        return 0;
    *byte = 1;
    return 1;
}

// Protects the second of three blocks, and checks that it alone is protected.
static inline void check_guard(size_t size)
{
    char *start = mmap(NULL, 3 * size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    check_call(start != MAP_FAILED, "mmap");
    char *guard = start + size;
    check_call(mprotect(guard, size, PROT_NONE) == 0, "mprotect of one guard page");
    handle_faults(on_fault, 0);
    check(!is_writable(guard) && !is_writable(guard + size - 1), "all of the guard faults");
    check(is_writable(guard - 1) && is_writable(guard + size), "its neighbours do not");
}

#endif
