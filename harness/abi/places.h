// Where one side of a call looked for a wrong value, and where the other side had it.
//
// That a register holds what was received proves nothing, since many hold zero. So the call is made
// again with another mark in each place that held it, and the mark that arrives names the place.
// Where C gives the value, its place is found in the same way, in a call from C to C.
#ifndef ABI_PLACES_H
#define ABI_PLACES_H

#include "abi/language.h"
#include "sweep/generator.h"

// As Generator.locate, for a call or a callback on a lane that has a shim.
const char *places_find(Arena *arena, const AbiLanguage *language, Check check,
                        const char *native_flags, const Bench *bench);

#endif
