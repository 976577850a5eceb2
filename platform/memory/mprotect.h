// Systems that let any private mapping become executable, with gcc or clang.
#include "flush.h"
#include "protection.h"

static inline void *memory_map(size_t size)
{
    return map_anonymous(size, PROT_READ | PROT_WRITE);
}

static inline void memory_flush(void *start, size_t size)
{
    flush_code(start, size);
}
