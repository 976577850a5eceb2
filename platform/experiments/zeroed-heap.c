// Linked into a failed C case with the linker's --wrap=malloc, to see whether it reads what it has not set.
#include <stdlib.h>

void *__wrap_malloc(size_t size)
{
    return calloc(1, size);
}
