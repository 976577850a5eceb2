// Linux on 64-bit RISC-V. The PC takes the place of x0.
#include <ucontext.h>

#define CONTEXT_SIGCONTEXT_PC(pointer) ((pointer)->gregs[0])

static inline uintptr_t context_pc(void *context)
{
    return (uintptr_t)((ucontext_t *)context)->uc_mcontext.__gregs[REG_PC];
}

static inline void context_set_pc(void *context, uintptr_t pc)
{
    ((ucontext_t *)context)->uc_mcontext.__gregs[REG_PC] = pc;
}

static inline uintptr_t context_sp(void *context)
{
    return (uintptr_t)((ucontext_t *)context)->uc_mcontext.__gregs[REG_SP];
}

static inline size_t context_registers(void *context, uintptr_t *words)
{
    return copy_registers(words, &((ucontext_t *)context)->uc_mcontext.__gregs[1], 31);
}

static inline size_t context_red_zone(void)
{
    return 0;
}
