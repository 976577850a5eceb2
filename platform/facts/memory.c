// RUN: %cc %s -o %t && %run %t
#include "fact.h"

enum { SIZE = 1 << 22 };

int main(void)
{
    char *region = mmap(NULL, 2 * SIZE, PROT_READ, MAP_PRIVATE | MAP_ANON, -1, 0);
    check_call(region != MAP_FAILED, "mmap");
    char *aligned = region + (SIZE - (uintptr_t)region % SIZE) % SIZE;
    size_t page = 256;
    while (page < SIZE && mprotect(aligned + page, page, PROT_NONE) != 0)
        page *= 2;
    if (page < SIZE)
        fact_number("page-size", page);

    unsigned long bits = 0;
    for (uintptr_t all = (uintptr_t)region | (uintptr_t)&page | own_address(); all; all >>= 1)
        bits++;
    fact_number("address-bits", bits);
    return 0;
}
