// Makes the instruction cache see code that has just been written, with gcc or clang.
#ifndef MEMORY_FLUSH_H
#define MEMORY_FLUSH_H

#include <stddef.h>

static inline void flush_code(void *start, size_t size)
{
#ifdef __powerpc__
    // GCC's builtin makes no code here. No PowerPC has lines of less than 32 bytes.
    char *end = (char *)start + size;
    for (char *line = (char *)start - (size_t)start % 32; line < end; line += 32)
        __asm__ volatile("dcbst 0, %0\n sync\n icbi 0, %0" : : "r"(line) : "memory");
    __asm__ volatile("sync\n isync" : : : "memory");
#else
    __builtin___clear_cache((char *)start, (char *)start + size);
#endif
}

#endif
