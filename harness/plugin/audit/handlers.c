#include "audit.h"

enum { SIGNAL_COUNT = 65, STACK_SPAN = 1 << 20 };

static _Atomic uint64_t handlers[SIGNAL_COUNT];
static _Thread_local uint64_t entry_sp; // of the outermost handler that is misaligned; or 0

void handlers_note_call(const SystemCall *call)
{
    uint64_t handler;
    if (MISALIGNING_CALL >= 0 && call->number == MISALIGNING_CALL && call->first < SIGNAL_COUNT &&
        call->second && guest_read(call->second, &handler, sizeof handler))
        handlers[call->first] = handler;
}

// A handler has ended, in whatever way, once the stack pointer is above its frame.
bool handlers_have_misaligned(uint64_t pc, uint64_t sp, bool is_called)
{
    if (MISALIGNING_CALL < 0)
        return false;
    if (entry_sp - sp > STACK_SPAN)
        entry_sp = 0;
    for (int i = 1; i < SIGNAL_COUNT && !entry_sp && !is_called && sp % STACK_ALIGNMENT == 0; i++)
        if (handlers[i] == pc)
            entry_sp = sp;
    return entry_sp;
}
