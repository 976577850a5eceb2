// Following calls and returns, without decoding either. A block was entered by a call if the link
// register holds the end of the block before it. The call has returned when that address is reached
// with the same stack pointer.
//
// Calls are kept by their stack pointer, and not on a stack, so nothing has to be undone after a
// longjmp, an exception, a signal or a switch of stacks.
#include "audit.h"

#include <stdatomic.h>
#include <string.h>

enum { CALL_SLOTS = 8191, NEARBY = 4096 };

// What each saved register holds, and which block last changed it.
typedef struct {
    uint64_t values[SAVED_COUNT];
    const Block *writers[SAVED_COUNT];
} Saved;

typedef struct {
    atomic_flag busy;
    _Atomic uint64_t sp; // 0 if the slot is free
    uint64_t return_address, callee;
    Saved saved;
} Call;

typedef struct {
    const Block *previous;
    uint64_t previous_sp; // as that block began
    Saved saved;
} Walk;

static Call calls[CALL_SLOTS];
static _Thread_local Walk own;

static void note_writers(Walk *walk, const char *state)
{
    uint64_t now[SAVED_COUNT];
    read_saved_registers(state, now);
    for (int i = 0; i < SAVED_COUNT; i++)
        if (now[i] != walk->saved.values[i]) {
            walk->saved.values[i] = now[i];
            walk->saved.writers[i] = walk->previous;
        }
}

static void check_return(Walk *walk, const Call *call, const Block *block)
{
    for (int i = 0; i < SAVED_COUNT; i++) {
        uint64_t before = call->saved.values[i], after = walk->saved.values[i];
        bool is_excused = TOC_REGISTER >= 0 && i == SAVED_COUNT - 1 && block->reloads_toc;
        // A callee that saves and restores a register is not its last writer.
        if (before == after)
            walk->saved.writers[i] = call->saved.writers[i];
        else if (!is_excused && walk->saved.writers[i])
            log_register(i, call->return_address, call->callee, walk->saved.writers[i], before,
                         after);
    }
}

static void follow_call(Walk *walk, Call *call, const Block *block, uint64_t sp, uint64_t link)
{
    if (block->start == call->return_address) {
        // A return comes from below. From above, a new frame has been made where an old one was
        // left by longjmp, and its code follows the call that never returned.
        if (walk->previous_sp <= sp)
            check_return(walk, call, block);
        call->sp = 0;
    } else if (link != call->return_address) {
        // Control has come back to this frame in some other way.
        call->sp = 0;
    } else if (sp % STACK_ALIGNMENT &&
               block->start - walk->previous->end + NEARBY > (uint64_t)2 * NEARBY) {
        // A stub has passed the call on.
        log_stack(link, block->start, sp);
    }
}

void calls_enter_block(const char *state, const Block *block)
{
    Walk *walk = &own;
    uint64_t sp = general_register(state, STACK_REGISTER), link = link_register(state);
    Call *call = &calls[sp / 4 % CALL_SLOTS];
    note_writers(walk, state);
    bool is_called = walk->previous && link == walk->previous->end && link != block->start;
    if (is_called || (walk->previous && call->sp == sp)) {
        while (atomic_flag_test_and_set_explicit(&call->busy, memory_order_acquire))
            continue;
        if (is_called) {
            atomic_store_explicit(&call->sp, sp, memory_order_relaxed);
            call->return_address = link;
            call->callee = block->start;
            call->saved = walk->saved;
        } else if (call->sp == sp) {
            follow_call(walk, call, block, sp, link);
        }
        atomic_flag_clear_explicit(&call->busy, memory_order_release);
    }
    if (is_called && sp % STACK_ALIGNMENT)
        log_stack(link, block->start, sp);
    walk->previous = block;
    walk->previous_sp = sp;
}
