// A fault's handler learns which page was touched, and can leave by siglongjmp.
// NEEDS: boot/signal.c
// RUN: %cc %s -o %t && %run %t
#include "Inputs/fault.h"

static volatile char *volatile page;
static void *volatile reported;

static void on_fault(int number, siginfo_t *info, void *context)
{
    (void)number;
    (void)context;
    reported = info->si_addr;
    recover();
}

static void touch(void)
{
    page[24] = 1;
}

int main(void)
{
    handle_faults(on_fault, 0);
    page = forbidden_page();
    expect_fault(touch);
    check((uintptr_t)reported - (uintptr_t)page < (uintptr_t)sysconf(_SC_PAGESIZE),
          "si_addr is inside the page");
    return 0;
}
