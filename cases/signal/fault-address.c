// A fault's handler learns the exact address that was touched.
// NEEDS: signal/fault-page.c
// TRAIT: the CPU reports only the page of a fault
// REASON: compare si_addr by its page
// FAILS-WITH: failed: si_addr of a read: got 0x[0-9a-f]+000,
// RUN: %cc %s -o %t && %run %t
#include "Inputs/fault.h"

static volatile char *volatile touched;
static void *volatile reported;

static void on_fault(int number, siginfo_t *info, void *context)
{
    (void)number;
    (void)context;
    reported = info->si_addr;
    recover();
}

static void read_it(void)
{
    (void)*touched;
}

static void write_it(void)
{
    *touched = 1;
}

int main(void)
{
    handle_faults(on_fault, 0);
    touched = forbidden_page() + 24;
    expect_fault(read_it);
    check_equal((uintptr_t)reported, (uintptr_t)touched, "si_addr of a read");
    touched += 101;
    expect_fault(write_it);
    check_equal((uintptr_t)reported, (uintptr_t)touched, "si_addr of a write");
    return 0;
}
