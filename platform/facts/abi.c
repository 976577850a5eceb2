// UNSUPPORTED: route=build-only
// RUN: %cc %s -o %t && %run %t
#include "fact.h"

int main(void)
{
    volatile uint32_t word = 1;
    volatile char all_ones = (char)0xff;
    fact_flag("descriptors", has_descriptors());
    fact("byte-order", *(volatile char *)&word ? "little-endian" : "big-endian");
    fact_flag("char-signed", all_ones + 1 == 0);
    fact_number("pointer-bits", sizeof(void *) * 8);
    return 0;
}
