// Reading a field through a null pointer faults, so a runtime may leave out its null checks.
// NEEDS: signal/fault-page.c
// TRAIT: page zero is readable
// REASON: generated code must test for null itself
// FAILS-WITH: failed: the access faults
// TRAIT: si_addr of a null read is 0 for every field
// REASON: do not take the offset from si_addr
// FAILS-WITH: failed: si_addr is the field's: got 0x0,
// RUN: %cc %s -o %t && %run %t
#include "Inputs/fault.h"

static volatile int *volatile object;
static void *volatile reported;

static void on_fault(int number, siginfo_t *info, void *context)
{
    (void)number;
    (void)context;
    reported = info->si_addr;
    recover();
}

static void read_field(void)
{
    (void)object[2];
}

int main(void)
{
    handle_faults(on_fault, 0);
    expect_fault(read_field);
    check_equal((uintptr_t)reported, (uintptr_t)object + 2 * sizeof(int), "si_addr is the field's");
    return 0;
}
