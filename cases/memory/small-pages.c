// A runtime that was built for 4 KiB pages can place a guard page.
// NEEDS: memory/page-size.c
// UNSUPPORTED: route=qemu-user || route=stand-in
// REASON: qemu uses this machine's pages, so a wrong page size would pass
// TRAIT: pages are larger than 4 KiB
// REASON: ask sysconf(_SC_PAGESIZE) at run time
// FAILS-WITH: failed: mprotect of one guard page: Invalid argument
// RUN: %cc %s -o %t && %run %t
#include "Inputs/guard.h"

enum { ASSUMED_PAGE_SIZE = 4096 };

int main(void)
{
    printf("a page has %ld bytes\n", sysconf(_SC_PAGESIZE));
    check_guard(ASSUMED_PAGE_SIZE);
    return 0;
}
