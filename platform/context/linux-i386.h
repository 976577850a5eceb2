// Linux on 32-bit x86.
#include <ucontext.h>

#define CONTEXT_SIGCONTEXT_PC(pointer) ((pointer)->eip)

static inline uintptr_t context_pc(void *context)
{
    return (uintptr_t)((ucontext_t *)context)->uc_mcontext.gregs[REG_EIP];
}

static inline void context_set_pc(void *context, uintptr_t pc)
{
    ((ucontext_t *)context)->uc_mcontext.gregs[REG_EIP] = (greg_t)pc;
}

static inline uintptr_t context_sp(void *context)
{
    return (uintptr_t)((ucontext_t *)context)->uc_mcontext.gregs[REG_ESP];
}

static inline size_t context_registers(void *context, uintptr_t *words)
{
    return copy_registers(words, &((ucontext_t *)context)->uc_mcontext.gregs[REG_EDI], 8);
}

static inline size_t context_red_zone(void)
{
    return 0;
}
