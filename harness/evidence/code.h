// Machine code as text, by llvm-mc, for the target's CPU.
#ifndef EVIDENCE_CODE_H
#define EVIDENCE_CODE_H

#include "evidence/evidence.h"

typedef struct {
    uint64_t address;
    size_t size;
    const char *text;  // "mflr r0", with single spaces; branches show their displacement
    const char *bytes; // "7c 08 02 a6"
} Instruction;

typedef struct {
    Instruction *items;
    size_t count;
} Code;

// Each stops before the first bytes that are no instruction. `thumb` picks ARM's other state.
Code disassemble_bytes(Evidence *evidence, const unsigned char *bytes, size_t size,
                       uint64_t address, bool thumb);
Code disassemble(Evidence *evidence, uint64_t address, size_t size, bool thumb);

// Up to `size` bytes of instructions that end exactly at `address`.
Code disassemble_before(Evidence *evidence, uint64_t address, size_t size, bool thumb);

// The instructions that lead up to the call which would return to `return_address`, with that
// call last. Empty if what is there is no call.
Code call_site(Evidence *evidence, uint64_t return_address);

#endif
