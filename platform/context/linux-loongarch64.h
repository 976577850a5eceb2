// Linux on 64-bit LoongArch.
#include <ucontext.h>

#define CONTEXT_SIGCONTEXT_PC(pointer) ((pointer)->sc_pc)

static inline uintptr_t context_pc(void *context)
{
    return (uintptr_t)((ucontext_t *)context)->uc_mcontext.__pc;
}

static inline void context_set_pc(void *context, uintptr_t pc)
{
    ((ucontext_t *)context)->uc_mcontext.__pc = pc;
}

static inline uintptr_t context_sp(void *context)
{
    return (uintptr_t)((ucontext_t *)context)->uc_mcontext.__gregs[3];
}

static inline size_t context_registers(void *context, uintptr_t *words)
{
    return copy_registers(words, ((ucontext_t *)context)->uc_mcontext.__gregs, 32);
}

static inline size_t context_red_zone(void)
{
    return 0;
}
