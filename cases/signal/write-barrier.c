// A handler can unprotect a page and return, and the store that faulted is then made exactly once.
// NEEDS: signal/fault-page.c
// RUN: %cc %s -o %t && %run %t
#include "Inputs/fault.h"

static void *page;
static size_t page_size;
static volatile sig_atomic_t faults;

static void on_fault(int number, siginfo_t *info, void *context)
{
    (void)number;
    (void)info;
    (void)context;
    check(++faults == 1, "the store does not fault again");
    check_call(mprotect(page, page_size, PROT_READ | PROT_WRITE) == 0, "mprotect in the handler");
}

int main(void)
{
    page_size = (size_t)sysconf(_SC_PAGESIZE);
    page = forbidden_page();
    check_call(mprotect(page, page_size, PROT_READ) == 0, "mprotect");
    handle_faults(on_fault, 0);
    volatile int *field = page;
    *field += 42;
    check_equal(faults, 1, "the store faults");
    check_equal(*field, 42, "the store is made when the handler returns");
    return 0;
}
