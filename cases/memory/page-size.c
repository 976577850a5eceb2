// The page size that sysconf reports is the unit in which the kernel protects memory.
// NEEDS: signal/fault-page.c
// UNSUPPORTED: route=qemu-user || route=stand-in
// REASON: qemu uses this machine's pages, so a wrong page size would pass
// RUN: %cc %s -o %t && %run %t
#include "Inputs/guard.h"

int main(void)
{
    size_t size = (size_t)sysconf(_SC_PAGESIZE);
    printf("a page has %lu bytes\n", (unsigned long)size);
    check_guard(size);
    return 0;
}
