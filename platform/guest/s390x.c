// Preloaded into a guest that the plugin watches. qemu tells no plugin what `mvc` copies, so
// generated code that libc has copied would have no origin.
#include <stddef.h>

void *memmove(void *to, const void *from, size_t size)
{
    volatile char *target = to;
    const volatile char *source = from;
    for (size_t i = 0; i < size; i++) {
        size_t at = target < source ? i : size - 1 - i;
        target[at] = source[at];
    }
    return to;
}

void *memcpy(void *to, const void *from, size_t size)
{
    return memmove(to, from, size);
}
