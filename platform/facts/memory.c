// UNSUPPORTED: route=build-only
// RUN: %cc %s -o %t && %run %t
#include "fact.h"

enum { SIZE = 1 << 22 };

static volatile char *touched;

static void touch(void)
{
    *touched = 1;
}

// Some kernels round an address that is not a page's, so only a fault shows where a page ends.
int main(void)
{
    char *region = mmap(NULL, 2 * SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0);
    check_call(region != MAP_FAILED, "mmap");
    char *aligned = region + (SIZE - (uintptr_t)region % SIZE) % SIZE;
    check_call(mprotect(aligned, 1, PROT_NONE) == 0, "mprotect");
    size_t page = 1;
    for (touched = aligned + page; page < SIZE && signal_from(touch); touched = aligned + page)
        page *= 2;
    if (page > 1 && page < SIZE)
        fact_number("page-size", page);

    unsigned long bits = 0;
    for (uintptr_t all = (uintptr_t)region | (uintptr_t)&page | own_address(); all; all >>= 1)
        bits++;
    fact_number("address-bits", bits);
    return 0;
}
