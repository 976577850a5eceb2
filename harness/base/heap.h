// A queue of numbers that gives the most urgent first, and of those the lowest.
#ifndef BASE_HEAP_H
#define BASE_HEAP_H

#include <stddef.h>

// `items` has room for all that will be in it at once. `urgency` is indexed by the numbers.
typedef struct {
    size_t *items, count;
    const float *urgency;
} Heap;

void heap_add(Heap *heap, size_t number);
size_t heap_take(Heap *heap); // it must not be empty

#endif
