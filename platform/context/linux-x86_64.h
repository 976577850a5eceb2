// Linux on x86-64.
#include <ucontext.h>

#define CONTEXT_SIGCONTEXT_PC(pointer) ((pointer)->rip)

static inline uintptr_t context_pc(void *context)
{
    return (uintptr_t)((ucontext_t *)context)->uc_mcontext.gregs[REG_RIP];
}

static inline void context_set_pc(void *context, uintptr_t pc)
{
    ((ucontext_t *)context)->uc_mcontext.gregs[REG_RIP] = (greg_t)pc;
}

static inline uintptr_t context_sp(void *context)
{
    return (uintptr_t)((ucontext_t *)context)->uc_mcontext.gregs[REG_RSP];
}

static inline size_t context_registers(void *context, uintptr_t *words)
{
    return copy_registers(words, &((ucontext_t *)context)->uc_mcontext.gregs[REG_R8], 16);
}

static inline size_t context_red_zone(void)
{
    return 128;
}
