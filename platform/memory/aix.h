// AIX. The flush comes from libc, because xlc has no __builtin___clear_cache.
#include "protection.h"
#include <sys/cache.h>

static inline void *memory_map(size_t size)
{
    return map_anonymous(size, PROT_READ | PROT_WRITE);
}

static inline void memory_flush(void *start, size_t size)
{
    _sync_cache_range(start, (int)size);
}
