// Switching pages between writable and executable, wherever mprotect may do so.
#include <sys/mman.h>

static inline void *map_anonymous(size_t size, int protection)
{
    void *start = mmap(NULL, size, protection, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return start == MAP_FAILED ? NULL : start;
}

static inline int memory_make_executable(void *start, size_t size)
{
    return mprotect(start, size, PROT_READ | PROT_EXEC);
}

static inline int memory_make_writable(void *start, size_t size)
{
    return mprotect(start, size, PROT_READ | PROT_WRITE);
}
