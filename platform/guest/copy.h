// memcpy and memmove out of plain loads and stores, which the plugin can follow.
#include <stddef.h>
#include <stdint.h>

typedef uint64_t __attribute__((aligned(1), may_alias)) Word;

void *memmove(void *to, const void *from, size_t size)
{
    char *target = to;
    const char *source = from;
    for (size_t done = 0, step; done < size; done += step) {
        step = size - done >= sizeof(Word) ? sizeof(Word) : 1;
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
