// Linux on MIPS.
#include <ucontext.h>

#define CONTEXT_SIGCONTEXT_PC(pointer) ((pointer)->sc_pc)

static inline uintptr_t context_pc(void *context)
{
    return (uintptr_t)((ucontext_t *)context)->uc_mcontext.pc;
}

static inline void context_set_pc(void *context, uintptr_t pc)
{
    ((ucontext_t *)context)->uc_mcontext.pc = pc;
}

static inline uintptr_t context_sp(void *context)
{
    return (uintptr_t)((ucontext_t *)context)->uc_mcontext.gregs[29];
}

static inline size_t context_registers(void *context, uintptr_t *words)
{
    // Each register has 64 bits here, even in a 32-bit program.
    for (int i = 0; i < 32; i++)
        words[i] = (uintptr_t)((ucontext_t *)context)->uc_mcontext.gregs[i];
    return 32;
}

static inline size_t context_red_zone(void)
{
    return 0;
}
