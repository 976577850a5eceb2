// Linux on 32-bit PowerPC, with glibc. The context holds a pointer to the registers.
#include <ucontext.h>

#define CONTEXT_SIGCONTEXT_PC(pointer) ((pointer)->regs->nip)

static inline uintptr_t context_pc(void *context)
{
    return (uintptr_t)((ucontext_t *)context)->uc_mcontext.uc_regs->gregs[32];
}

static inline void context_set_pc(void *context, uintptr_t pc)
{
    ((ucontext_t *)context)->uc_mcontext.uc_regs->gregs[32] = pc;
}

static inline uintptr_t context_sp(void *context)
{
    return (uintptr_t)((ucontext_t *)context)->uc_mcontext.uc_regs->gregs[1];
}

static inline size_t context_registers(void *context, uintptr_t *words)
{
    return copy_registers(words, ((ucontext_t *)context)->uc_mcontext.uc_regs->gregs, 32);
}

static inline size_t context_red_zone(void)
{
    return 0;
}
