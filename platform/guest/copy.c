// Preloaded into a guest whose coverage or ledger the plugin keeps. The C
// library may copy by shifting words, or with instructions of which qemu tells no plugin.
#include <stddef.h>
#include <stdint.h>

typedef uintptr_t __attribute__((may_alias)) Word;

void *memmove(void *to, const void *from, size_t size)
{
    char *target = to;
    const char *source = from;
    for (size_t done = 0, step; done < size; done += step) {
        size_t edge = target < source ? done : size - done;
        int is_aligned =
            ((uintptr_t)(target + edge) | (uintptr_t)(source + edge)) % sizeof(Word) == 0;
        step = is_aligned && size - done >= sizeof(Word) ? sizeof(Word) : 1;
        size_t at = target < source ? done : size - done - step;
        if (step == 1)
            *(volatile char *)(target + at) = source[at];
        else
            *(volatile Word *)(target + at) = *(const Word *)(source + at);
    }
    return to;
}

void *memcpy(void *to, const void *from, size_t size)
{
    return memmove(to, from, size);
}
