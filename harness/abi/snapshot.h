// The registers and the stack at one side of a call, as platform/shim/probe.h prints them.
#ifndef ABI_SNAPSHOT_H
#define ABI_SNAPSHOT_H

#include "abi/value.h"

typedef enum { BANK_GENERAL, BANK_REAL, BANK_STACK, BANK_COUNT } Bank;

enum { BANK_SIZE = 2048, BANK_REGISTERS = 32 };

typedef struct {
    size_t call; // from 1
    bool is_return, is_big_endian;
    size_t word, singles; // the second: how many registers for a float each real one has; or 0
    uint64_t stack_pointer;
    // Each bank as it lies in memory. Only the registers that have a name were shown.
    unsigned char bytes[BANK_COUNT][BANK_SIZE];
    const char *names[BANK_STACK][BANK_REGISTERS];
    size_t stack_size;
} Snapshot;

// Somewhere that a value may lie.
typedef struct {
    Bank bank;
    size_t offset, size;
} Slot;

typedef struct {
    Slot *items;
    size_t count;
} Slots;

// The last snapshot of that side among the first `count` lines; NULL if there is none.
Snapshot *snapshot_read(Arena *arena, const Strings *lines, size_t count, bool is_return);

bool snapshot_holds(const Snapshot *snapshot, Slot slot, char scalar, const char *value);
Slots snapshot_search(Arena *arena, const Snapshot *snapshot, char scalar, const char *value);

// Whether a register or a word of the stack points at the slot, or at most `reach` bytes before it.
bool snapshot_points_at(const Snapshot *snapshot, Slot slot, size_t reach);

// "s1", "r2:r3", "the stack at +8"
const char *slot_name(Arena *arena, const Snapshot *snapshot, Slot slot, char scalar);

// The part of an order that has the shim put `bits` there.
const char *slot_order(Arena *arena, const Snapshot *snapshot, Slot slot, uint64_t bits);

#endif
