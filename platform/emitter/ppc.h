// 32-bit PowerPC, System V ABI: no descriptors and no TOC. r2 is the thread pointer.

enum { PPC_LINK_SLOT = 1 };

#include "plain-pointers.h"
#include "powerpc.h"

static inline void emit_call(struct code *code, int from)
{
    code_append32(code, 0x7c0903a6 | (PPC_SAVED + from) << 21); // mtctr
    code_append32(code, 0x4e800421);                            // bctrl
}
