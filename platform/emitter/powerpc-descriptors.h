// The PowerOpen convention of AIX and of 64-bit ELFv1: a C function pointer is the address of a
// descriptor {entry, TOC, environment}, and the caller switches r2 to the callee's TOC and back.

enum { PPC_LINK_SLOT = 2, PPC_TOC_SLOT = 5, PPC_TOC = 2, PPC_ENVIRONMENT = 11 };

#include "powerpc.h"

static inline void emit_call(struct code *code, int from)
{
    ppc_store(code, PPC_TOC, PPC_SP, PPC_TOC_SLOT * PPC_WORD);
    ppc_load(code, 0, PPC_SAVED + from, 0);
    ppc_load(code, PPC_TOC, PPC_SAVED + from, PPC_WORD);
    ppc_load(code, PPC_ENVIRONMENT, PPC_SAVED + from, 2 * PPC_WORD);
    code_append32(code, 0x7c0903a6); // mtctr r0
    code_append32(code, 0x4e800421); // bctrl
    ppc_load(code, PPC_TOC, PPC_SP, PPC_TOC_SLOT * PPC_WORD);
}

static inline void emit_toc(struct code *code, int to)
{
    ppc_move(code, PPC_SAVED + to, PPC_TOC);
}

// Generated code has no TOC. Leaving it null exposes a call that does not load the callee's.
static inline any_function emit_callable(struct code *code)
{
    // gcc does not see a call as a read of the descriptor, and would drop plain stores.
    volatile uintptr_t *descriptor = code->descriptor;
    descriptor[0] = (uintptr_t)code->start;
    descriptor[1] = 0;
    descriptor[2] = 0;
    // For the same reason it may hoist the call's loads above them, unless the pointer is opaque.
    any_function volatile callable = (any_function)(uintptr_t)descriptor;
    return callable;
}

static inline uintptr_t emit_entry_of(any_function function)
{
    const uintptr_t *volatile descriptor = (const uintptr_t *)(uintptr_t)function;
    return descriptor[0];
}

static inline uintptr_t emit_branch_target(uintptr_t address)
{
    return address;
}
