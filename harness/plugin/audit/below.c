// Finding values that are read back from below the stack pointer. What a callee has left there is
// not read back, but only looked at, as by a collector that scans the whole stack.
#include "audit.h"

// A load this far below the red zone is of the stack, and so is one from a frame of up to this size
// that its own block has freed. Anything further off may be another object's.
enum { JUST_BELOW = 512, LARGEST_FRAME = 64 << 10, SLOT_SIZE = 8, SLOT_COUNT = 1024 };

static uint64_t red_zone, largest_freed;

static _Thread_local struct {
    uint64_t returns,
        return_sp;    // how many calls have returned, and the stack pointer after the last
    uint64_t load_sp; // before the instruction that is loading
    struct {
        uint64_t slot, returns;
    } stored[SLOT_COUNT];
} own;

// A switch to a stack that lies just above looks like the freeing of a large frame.
void below_start(uint64_t size, bool switches_stacks)
{
    largest_freed = switches_stacks ? JUST_BELOW : LARGEST_FRAME;
    red_zone = size > RED_ZONE ? size : RED_ZONE;
}

static bool is_near(uint64_t address, uint64_t sp)
{
    return address - sp + LARGEST_FRAME <= (uint64_t)2 * LARGEST_FRAME;
}

void below_note_store(const char *state, uint64_t address, uint64_t block_sp)
{
    uint64_t slot = address / SLOT_SIZE;
    if (!is_near(address, block_sp) ||
        address < general_register(state, STACK_REGISTER) - red_zone - JUST_BELOW)
        return;
    own.stored[slot % SLOT_COUNT].slot = slot;
    own.stored[slot % SLOT_COUNT].returns = own.returns;
}

void below_note_return(uint64_t sp)
{
    own.returns++;
    own.return_sp = sp;
}

// It has been stored on the stack since the last call returned, or was in a live frame then.
static bool is_own(uint64_t address, uint64_t lowest)
{
    uint64_t slot = address / SLOT_SIZE;
    if (own.stored[slot % SLOT_COUNT].slot == slot &&
        own.stored[slot % SLOT_COUNT].returns == own.returns)
        return true;
    return address - own.return_sp <= LARGEST_FRAME && address >= lowest - red_zone - JUST_BELOW;
}

// An instruction may load the stack pointer itself, alone or among others.
void below_check_load(const Load *load)
{
    uint64_t address = load->address;
    if (!is_near(address, load->block_sp))
        return;
    if (!load->is_further)
        own.load_sp = general_register(load->state, STACK_REGISTER);
    uint64_t sp = own.load_sp, lowest = sp - load->block_sp <= LARGEST_FRAME ? load->block_sp : sp;
    if (address < sp - red_zone && sp - address <= red_zone + largest_freed &&
        is_own(address, lowest) && guest_word(address - address % AUDIT_WORD) != sp)
        log_below(load->block, load->pc, address, sp);
}
