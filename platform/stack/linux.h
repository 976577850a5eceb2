// Linux, with glibc or musl.
#include <pthread.h>

static inline int stack_bounds(struct stack_range *range)
{
    pthread_attr_t attributes;
    void *low = NULL;
    size_t size = 0;
    int error = pthread_getattr_np(pthread_self(), &attributes);
    if (error)
        return error;
    error = pthread_attr_getstack(&attributes, &low, &size);
    pthread_attr_destroy(&attributes);
    range->low = (uintptr_t)low;
    range->high = (uintptr_t)low + size;
    return error;
}
