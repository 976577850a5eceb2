// An object survives when the only reference to it is in a register of a stopped thread.
// NEEDS: gc/stack-roots.c
// NEEDS: invoke/generated-code.c
// REQUIRES: hook=context_red_zone, hook=context_registers, hook=context_sp, hook=emit_callable
// REQUIRES: hook=emit_constant, hook=emit_epilogue, hook=emit_load, hook=emit_prologue
// REQUIRES: hook=emit_register_count, hook=emit_repeat_if_zero, hook=emit_store, hook=memory_flush
// REQUIRES: hook=memory_make_executable, hook=memory_map, hook=stack_bounds
// RUN: %cc %s -o %t && %run %t
#include "Inputs/collector.h"
#include <bringup/jit.h>

enum { ROOT, HOLDING, RELEASE, WORD = sizeof(uintptr_t) };
static volatile uintptr_t mailbox[3];
static sem_t allocated;

// Only generated code can promise that a value is in one register and nowhere else.
static void *hold_root(void *register_number)
{
    int root = *(int *)register_number;
    int base = (root + 1) % emit_register_count(), flag = (root + 2) % emit_register_count();
    struct code code;
    jit_begin(&code);
    emit_constant(&code, base, (uintptr_t)mailbox);
    emit_load(&code, root, base, ROOT * WORD);
    emit_store(&code, base, base, HOLDING * WORD);
    uintptr_t loop = code_here(&code);
    emit_load(&code, flag, base, RELEASE * WORD);
    emit_repeat_if_zero(&code, flag, loop);
    attach_thread();
    await(&allocated);
    jit_call(jit_finish(&code, flag));
    return NULL;
}

int main(void)
{
    open_world();
    open_semaphore(&allocated);
    for (int number = 0; number < emit_register_count(); number++) {
        char step[64];
        mailbox[HOLDING] = mailbox[RELEASE] = 0;
        pthread_t thread = start_thread(hold_root, &number);
        struct object *root = allocate(NULL), *garbage = allocate(NULL);
        mailbox[ROOT] = (uintptr_t)root;
        sem_post(&allocated);
        while (!mailbox[HOLDING])
            nap();
        collect();
        snprintf(step, sizeof step, "an object in register %d survives", number);
        check(root->alive, step);
        check(!garbage->alive, "an object that nothing refers to is freed");
        mailbox[RELEASE] = 1;
        join_thread(thread);
    }
    return 0;
}
