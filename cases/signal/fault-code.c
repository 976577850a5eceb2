// si_code tells a guard page, which is mapped and protected, from an address that is not mapped.
// NEEDS: signal/fault-page.c
// UNSUPPORTED: route=stand-in
// REASON: needs an AIX host: the kernel chooses the code
// XFAIL: route=qemu-user && cpu={{ppc|ppc64|ppc64le}}
// EMULATOR-BUG: qemu=7
// REASON: the emulator's fault: qemu reports a PowerPC protection fault as SEGV_MAPERR
// FAILS-WITH: failed: a protected page gives SEGV_ACCERR: got 0x1,
// RUN: %cc %s -o %t && %run %t
#include "Inputs/fault.h"

static char *volatile page;
static volatile sig_atomic_t reported;

static void on_fault(int number, siginfo_t *info, void *context)
{
    (void)number;
    (void)context;
    reported = info->si_code;
    recover();
}

static void touch(void)
{
    *(volatile char *)page = 1;
}

int main(void)
{
    handle_faults(on_fault, 0);
    page = forbidden_page();
    expect_fault(touch);
    check_equal(reported, SEGV_ACCERR, "a protected page gives SEGV_ACCERR");
    check_call(munmap(page, (size_t)sysconf(_SC_PAGESIZE)) == 0, "munmap");
    expect_fault(touch);
    check_equal(reported, SEGV_MAPERR, "an unmapped page gives SEGV_MAPERR");
    return 0;
}
