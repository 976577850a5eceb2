// Names for addresses.
#ifndef EVIDENCE_SYMBOLS_H
#define EVIDENCE_SYMBOLS_H

#include "evidence/evidence.h"

// What is added to an address in the region's local file to give the address in memory.
bool region_bias(const Region *region, uint64_t *bias);

// The address in memory of a symbol that the region's local file defines; 0 if there is none.
uint64_t region_symbol_address(Arena *arena, const Region *region, const char *name);

// The symbol whose object or function holds the address, by the file's own table and with no other
// program's help. False if there is none.
bool symbol_at(const Evidence *evidence, uint64_t address, const char **name, uint64_t *offset);

// Fills in what is missing of each frame from its `pc`, with llvm-symbolizer. `first_is_pc` says
// that the first is not a return address.
void symbolise(Evidence *evidence, StackFrame *frames, size_t count, bool first_is_pc);

// "main+0x4c", "libc.so.6+0x27249" or "0x7c0802a4".
const char *frame_name(Arena *arena, const StackFrame *frame);
const char *address_name(Evidence *evidence, uint64_t address);

#endif
