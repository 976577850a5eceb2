// A conservative mark-and-sweep collector. Its only roots are the registers and stacks of attached
// threads, so a global can hand an object to a thread without keeping it alive.
//
// A new thread inherits its creator's registers. Allocate after starting threads, or one of them
// may hold a root by accident.
#ifndef COLLECTOR_H
#define COLLECTOR_H

#include "world.h"

enum { HEAP_OBJECTS = 128 };

struct object {
    struct object *child;
    int marked;
    int alive;
};

// No slot is used twice, nor is the first: a stale word cannot then point at a new object.
static struct object heap[HEAP_OBJECTS];
static volatile int next_slot = 1;

static inline struct object *allocate(struct object *child)
{
    check(next_slot < HEAP_OBJECTS, "the heap has room");
    struct object *object = &heap[next_slot++];
    object->child = child;
    object->alive = 1;
    return object;
}

static inline void mark_word(uintptr_t word)
{
    uintptr_t offset = word - (uintptr_t)heap;
    if (offset >= sizeof heap || offset % sizeof *heap != 0)
        return;
    for (struct object *each = &heap[offset / sizeof *heap]; each; each = each->child)
        each->marked = 1;
}

static inline void mark_mutator(const struct mutator *mutator)
{
    check(range_holds(&mutator->stack, mutator->sp), "a stopped thread's SP is inside its stack");
    for (size_t i = 0; i < mutator->register_count; i++)
        mark_word(mutator->registers[i]);
    uintptr_t at = (mutator->sp - context_red_zone()) & ~(sizeof at - 1);
    for (; at + sizeof at <= mutator->stack.high; at += sizeof at)
        mark_word(*(const uintptr_t *)at);
}

static inline void collect(void)
{
    stop_world();
    for (struct mutator *each = mutators; each; each = each->next)
        mark_mutator(each);
    for (int i = 0; i < HEAP_OBJECTS; i++) {
        heap[i].alive &= heap[i].marked;
        heap[i].marked = 0;
    }
    start_world();
}

#endif
