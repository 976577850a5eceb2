// 64-bit PowerPC, ELFv2. There are no descriptors: a callee works out its TOC from its own
// address, which the caller leaves in r12, and the caller puts its own TOC back.

enum { PPC_LINK_SLOT = 2, PPC_TOC_SLOT = 3, PPC_TOC = 2, PPC_ENTRY = 12 };

#include "plain-pointers.h"
#include "powerpc.h"

static inline void emit_call(struct code *code, int from)
{
    ppc_store(code, PPC_TOC, PPC_SP, PPC_TOC_SLOT * PPC_WORD);
    ppc_move(code, PPC_ENTRY, PPC_SAVED + from);
    code_append32(code, 0x7c0903a6 | PPC_ENTRY << 21); // mtctr
    code_append32(code, 0x4e800421);                   // bctrl
    ppc_load(code, PPC_TOC, PPC_SP, PPC_TOC_SLOT * PPC_WORD);
}
