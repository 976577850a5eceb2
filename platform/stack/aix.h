// AIX. __pi_stacksize is not the distance between the two ends, so it is left alone.
#include <pthread.h>

static inline int stack_bounds(struct stack_range *range)
{
    pthread_t self = pthread_self();
    struct __pthrdsinfo info;
    uintptr_t registers[128];
    int registers_size = sizeof registers;
    int error = pthread_getthrds_np(&self, PTHRDSINFO_QUERY_ALL, &info, sizeof info, registers,
                                    &registers_size);
    if (error)
        return error;
    range->low = (uintptr_t)info.__pi_stackaddr;
    range->high = (uintptr_t)info.__pi_stackend;
    return 0;
}
