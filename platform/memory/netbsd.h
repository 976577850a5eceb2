// NetBSD. Under PaX MPROTECT a mapping can gain only the rights that mmap was told to expect.
#include "protection.h"

// Releases before 8 have no way to say so.
#ifndef PROT_MPROTECT
#define PROT_MPROTECT(rights) 0
#endif

static inline void *memory_map(size_t size)
{
    return map_anonymous(size, PROT_READ | PROT_WRITE | PROT_MPROTECT(PROT_EXEC));
}

static inline void memory_flush(void *start, size_t size)
{
    __builtin___clear_cache((char *)start, (char *)start + size);
}
