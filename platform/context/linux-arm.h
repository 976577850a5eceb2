// Linux on 32-bit ARM. The Thumb bit is in arm_cpsr, so a new PC keeps the interrupted state.
#include <ucontext.h>

#define CONTEXT_SIGCONTEXT_PC(pointer) ((pointer)->arm_pc)

static inline uintptr_t context_pc(void *context)
{
    return (uintptr_t)((ucontext_t *)context)->uc_mcontext.arm_pc;
}

static inline void context_set_pc(void *context, uintptr_t pc)
{
    ((ucontext_t *)context)->uc_mcontext.arm_pc = pc;
}

static inline uintptr_t context_sp(void *context)
{
    return (uintptr_t)((ucontext_t *)context)->uc_mcontext.arm_sp;
}

static inline size_t context_registers(void *context, uintptr_t *words)
{
    return copy_registers(
        words, (char *)&((ucontext_t *)context)->uc_mcontext + offsetof(mcontext_t, arm_r0), 16);
}

static inline size_t context_red_zone(void)
{
    return 0;
}
