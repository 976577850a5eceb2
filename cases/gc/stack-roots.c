// A collection keeps what a stopped thread's stack refers to, and frees the rest.
// NEEDS: gc/suspend-resume.c
// NEEDS: signal/context-sp.c
// REQUIRES: hook=context_red_zone, hook=context_registers, hook=context_sp, hook=stack_bounds
// RUN: %cc %s -o %t && %run %t
#include "Inputs/collector.h"

static sem_t ready, finish;
static struct object *volatile *volatile stack_slot;

// The main thread fills the slot, so that the root passes through none of this thread's registers.
static void *lend_slot(void *unused)
{
    struct object *volatile slot = NULL;
    attach_thread();
    stack_slot = &slot;
    sem_post(&ready);
    await(&finish);
    stack_slot = NULL;
    return unused;
}

int main(void)
{
    open_world();
    open_semaphore(&ready);
    open_semaphore(&finish);
    pthread_t thread = start_thread(lend_slot, NULL);
    await(&ready);

    struct object *root = allocate(allocate(NULL));
    struct object *garbage = allocate(NULL);
    *stack_slot = root;
    collect();
    check(root->alive, "an object on a thread's stack survives");
    check(root->child->alive, "what that object refers to survives");
    check(!garbage->alive, "an object that nothing refers to is freed");

    *stack_slot = NULL;
    collect();
    check(!root->alive, "the object is freed once the stack lets go of it");
    sem_post(&finish);
    join_thread(thread);
    return 0;
}
