// Backtraces from registers and memory.
#ifndef EVIDENCE_UNWIND_H
#define EVIDENCE_UNWIND_H

#include "evidence/evidence.h"

// Gives frames, with names, to each thread that has none. With `thorough`, gdb unwinds them from a
// core file that is made for it; otherwise only the PC and its caller are found.
void unwind(Evidence *evidence, bool thorough);

// Where the faulting thread would return to if it has only just been called: the link register,
// or the top of the stack.
bool evidence_return_address(const Evidence *evidence, uint64_t *address);

#endif
