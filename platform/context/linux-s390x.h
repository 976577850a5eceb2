// Linux on 64-bit IBM Z. The PC is part of the program status word.
#include <ucontext.h>

#define CONTEXT_SIGCONTEXT_PC(pointer) ((pointer)->sregs->regs.psw.addr)

static inline uintptr_t context_pc(void *context)
{
    return (uintptr_t)((ucontext_t *)context)->uc_mcontext.psw.addr;
}

static inline void context_set_pc(void *context, uintptr_t pc)
{
    ((ucontext_t *)context)->uc_mcontext.psw.addr = pc;
}

static inline uintptr_t context_sp(void *context)
{
    return (uintptr_t)((ucontext_t *)context)->uc_mcontext.gregs[15];
}

static inline size_t context_registers(void *context, uintptr_t *words)
{
    return copy_registers(words, ((ucontext_t *)context)->uc_mcontext.gregs, 16);
}

static inline size_t context_red_zone(void)
{
    return 0;
}
