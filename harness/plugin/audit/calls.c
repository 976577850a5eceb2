// Following calls and returns, without decoding either. A block was entered by a call if the link
// register holds the end of the block before it. The call has returned when that address is reached
// with the same stack pointer.
//
// Calls are kept by their stack pointer, and not on a stack, so nothing has to be undone after a
// longjmp, an exception, a signal or a switch of stacks. Several share one stack pointer where a
// callee has no frame, or where some never returned.
#include "audit.h"

#include <stdlib.h>

enum { NEARBY = 4096, SLOT_SPAN = 4 };

// What each saved register holds, and which block last changed it.
typedef struct {
    uint64_t values[SAVED_COUNT];
    const Block *writers[SAVED_COUNT];
} Saved;

typedef struct Call {
    struct Call *older; // at the same stack pointer
    uint64_t return_address, callee;
    bool may_be_abandoned; // control may have come back to the caller's frame in some other way
    Saved saved;
} Call;

typedef struct {
    const Block *previous;
    uint64_t previous_sp; // as that block began
    Saved saved;
} Walk;

static Shadow calls; // the newest call for each stack pointer
static _Thread_local Walk own;
static bool is_judging;

void calls_start(bool has_own_convention)
{
    is_judging = !has_own_convention;
}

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

// Takes it out of the list. NULL if there is none.
static Call *take_call(Call **list, uint64_t return_address)
{
    while (*list && (*list)->return_address != return_address)
        list = &(*list)->older;
    Call *call = *list;
    if (call)
        *list = call->older;
    return call;
}

static void begin_call(const Walk *walk, Call **list, const Block *block, uint64_t link)
{
    Call *call = take_call(list, link);
    if (!call)
        call = allocate(sizeof *call);
    *call = (Call){*list, link, block->start, false, walk->saved};
    *list = call;
}

// The caller's own code may jump to the end of a call that never returned.
static bool has_returned(const Walk *walk, const Call *call, const Arrival *arrival)
{
    if (arrival->link == call->return_address)
        return true;
    if (call->may_be_abandoned || walk->previous_sp > arrival->sp)
        return false;
    return walk->previous_sp < arrival->sp || arrival->last_load == walk->previous->last ||
           registers_hold(arrival->state, call->return_address);
}

// True if a call has returned.
static bool follow_calls(Walk *walk, Call **list, const Block *block, const Arrival *arrival)
{
    Call *ended = take_call(list, block->start);
    bool is_back = ended && has_returned(walk, ended, arrival);
    if (is_back && is_judging)
        check_return(walk, ended, block);
    bool is_over = ended || !*list;
    free(ended);
    if (is_over)
        return is_back;
    if (arrival->link == (*list)->return_address) {
        // A stub has passed the call on.
        if (is_judging && arrival->sp % STACK_ALIGNMENT &&
            block->start - walk->previous->end + NEARBY > (uint64_t)2 * NEARBY)
            log_stack(arrival->link, block->start, arrival->sp);
    } else if (walk->previous_sp != arrival->sp || arrival->link == block->start) {
        // As after a longjmp; but a callee that has given up its frame still has its way back.
        for (Call *call = *list; call; call = call->older)
            if (!call->may_be_abandoned && !registers_hold(arrival->state, call->return_address))
                call->may_be_abandoned = true;
    }
    return false;
}

void calls_enter_block(const Block *block, const Arrival *arrival)
{
    Walk *walk = &own;
    uint64_t sp = arrival->sp, link = arrival->link;
    Call *_Atomic *slot = shadow_at(calls, sp, SLOT_SPAN, sizeof *slot);
    note_writers(walk, arrival->state);
    bool is_called = walk->previous && link == walk->previous->end && link != block->start;
    if (is_called || (walk->previous && *slot)) {
        // The list is this thread's alone meanwhile, even if another has the same stack pointer.
        Call *list = atomic_exchange(slot, NULL);
        if (is_called)
            begin_call(walk, &list, block, link);
        else if (follow_calls(walk, &list, block, arrival))
            below_note_return(sp);
        // One that never returned must go before it is made again, since a signal may hide that.
        if (!is_called)
            free(take_call(&list, block->end));
        atomic_store_explicit(slot, list, memory_order_release);
    }
    if (is_judging && is_called && sp % STACK_ALIGNMENT && !arrival->is_askew)
        log_stack(link, block->start, sp);
    walk->previous = block;
    walk->previous_sp = sp;
}
