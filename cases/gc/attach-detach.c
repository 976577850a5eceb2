// A thread is scanned only while attached, and one that exits attached is detached by its key.
// NEEDS: gc/stack-roots.c
// NEEDS: gc/destructor-order.c
// REQUIRES: hook=context_red_zone, hook=context_registers, hook=context_sp, hook=stack_bounds
// RUN: %cc %s -o %t && %run %t
#include "Inputs/collector.h"

static sem_t go, done;
static struct object *volatile *volatile stack_slot;

static void hand_over(void)
{
    sem_post(&done);
    await(&go);
}

static void *come_and_go(void *unused)
{
    struct object *volatile slot = NULL;
    stack_slot = &slot;
    attach_thread();
    hand_over();
    detach_thread();
    hand_over();
    attach_thread();
    hand_over();
    stack_slot = NULL;
    return unused;
}

static int survives_on_its_stack(void)
{
    await(&done);
    struct object *object = allocate(NULL);
    *stack_slot = object;
    collect();
    sem_post(&go);
    return object->alive;
}

int main(void)
{
    open_world();
    open_semaphore(&go);
    open_semaphore(&done);
    pthread_t thread = start_thread(come_and_go, NULL);
    check(survives_on_its_stack(), "an attached thread is scanned");
    check(!survives_on_its_stack(), "a detached thread is not scanned");
    check(survives_on_its_stack(), "a thread can attach again");
    join_thread(thread);
    check(mutators == NULL, "a thread that exits is detached");
    return 0;
}
