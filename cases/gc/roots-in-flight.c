// A root survives on its way from the stack through each register and back. With --interrupt, a
// collection lands after every instruction of that way.
// NEEDS: gc/register-roots.c
// REQUIRES: hook=context_red_zone, hook=context_registers, hook=context_sp, hook=emit_callable
// REQUIRES: hook=emit_constant, hook=emit_epilogue, hook=emit_load, hook=emit_prologue
// REQUIRES: hook=emit_register_count, hook=emit_store, hook=memory_flush
// REQUIRES: hook=memory_make_executable, hook=memory_map, hook=stack_bounds
// XFAIL: cpu=i386 && route=qemu-user && qemu=7
// EMULATOR-BUG: qemu=7
// REASON: the emulator's fault: qemu-i386 7.2 mixes up the threads' TLS after a signal
// FAILS-WITH: failed: (the suspend handler finds its thread through the key|pthread_join: Resource deadlock)
// RUN: %cc %s -o %t && %run %t
#include "Inputs/collector.h"
#include <bringup/interrupt.h>
#include <bringup/jit.h>

// For a moment the register has the only copy.
static void move_root(struct object *volatile *slot, int root)
{
    int base = (root + 1) % emit_register_count();
    struct code code;
    jit_begin(&code);
    emit_constant(&code, base, (uintptr_t)slot);
    emit_load(&code, root, base, 0);
    emit_store(&code, base, base, 0);
    emit_store(&code, root, base, 0);
    emit_constant(&code, root, 0);
    jit_call(jit_finish(&code, root));
}

static void *collect_once(void *unused)
{
    collect();
    return unused;
}

// No word is left of a pointer that this thread has had.
static void *fill(void *slot)
{
    *(struct object *volatile *)slot = allocate(NULL);
    return NULL;
}

int main(void)
{
    struct object *volatile slot;
    open_world();
    attach_thread();
    join_thread(start_thread(fill, (void *)&slot));
    int is_interrupted = collect_on_demand(NULL, collect);
    for (int number = 0; number < emit_register_count(); number++) {
        char step[64];
        move_root(&slot, number);
        if (!is_interrupted)
            join_thread(start_thread(collect_once, NULL));
        snprintf(step, sizeof step, "a root survives its way through register %d", number);
        check(heap[next_slot - 1].alive, step);
    }
    return 0;
}
