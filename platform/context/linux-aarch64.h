// Linux on 64-bit ARM.
#include <ucontext.h>

#define CONTEXT_SIGCONTEXT_PC(pointer) ((pointer)->pc)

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
    return (uintptr_t)((ucontext_t *)context)->uc_mcontext.sp;
}

static inline size_t context_registers(void *context, uintptr_t *words)
{
    return copy_registers(words, ((ucontext_t *)context)->uc_mcontext.regs, 31);
}

static inline size_t context_red_zone(void)
{
    return 0;
}
