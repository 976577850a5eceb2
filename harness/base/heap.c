#include "base/heap.h"

#include <stdbool.h>

static bool goes_first(const Heap *heap, size_t a, size_t b)
{
    return heap->urgency[a] != heap->urgency[b] ? heap->urgency[a] > heap->urgency[b] : a < b;
}

void heap_add(Heap *heap, size_t number)
{
    size_t at = heap->count++;
    for (; at && goes_first(heap, number, heap->items[(at - 1) / 2]); at = (at - 1) / 2)
        heap->items[at] = heap->items[(at - 1) / 2];
    heap->items[at] = number;
}

size_t heap_take(Heap *heap)
{
    size_t *items = heap->items, first = items[0], last = items[--heap->count], at = 0;
    for (size_t child; (child = at * 2 + 1) < heap->count; at = child) {
        if (child + 1 < heap->count && goes_first(heap, items[child + 1], items[child]))
            child++;
        if (goes_first(heap, last, items[child]))
            break;
        items[at] = items[child];
    }
    items[at] = last;
    return first;
}
