// Faults at addresses that a case knows beforehand.
#ifndef FAULT_H
#define FAULT_H

#include <bringup/context.h>
#include <bringup/signals.h>
#include <setjmp.h>
#include <sys/mman.h>
#include <unistd.h>

// A handler leaves through this. Set it with sigsetjmp(recovery, 1), to restore the signal mask.
static sigjmp_buf recovery;

// A page that can be neither read nor written. Address 0 will not do: AIX lets it be read.
// It is mapped with rights and then loses them, since PaX gives a mapping none that it never had.
static inline char *forbidden_page(void)
{
    size_t size = (size_t)sysconf(_SC_PAGESIZE);
    void *page = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    check_call(page != MAP_FAILED, "mmap");
    check_call(mprotect(page, size, PROT_NONE) == 0, "mprotect");
    return page;
}

static inline void recover(void)
{
    siglongjmp(recovery, 1);
}

// Calls the function, and ends the case unless a handler interrupts it and calls recover.
static inline void expect_fault(any_function function)
{
    if (sigsetjmp(recovery, 1))
        return;
    function();
    check(0, "the access faults");
}

#endif
