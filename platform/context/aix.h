// AIX, in 32 or 64 bits. The PC is the instruction address register.
#include <ucontext.h>

#define CONTEXT_SIGCONTEXT_PC(pointer) ((pointer)->sc_jmpbuf.jmp_context.iar)
#define CONTEXT_LINK(context) ((uintptr_t)((ucontext_t *)(context))->uc_mcontext.jmp_context.lr)

static inline uintptr_t context_pc(void *context)
{
    return (uintptr_t)((ucontext_t *)context)->uc_mcontext.jmp_context.iar;
}

static inline void context_set_pc(void *context, uintptr_t pc)
{
    ((ucontext_t *)context)->uc_mcontext.jmp_context.iar = pc;
}

static inline uintptr_t context_sp(void *context)
{
    return (uintptr_t)((ucontext_t *)context)->uc_mcontext.jmp_context.gpr[1];
}

static inline size_t context_registers(void *context, uintptr_t *words)
{
    return copy_registers(words, ((ucontext_t *)context)->uc_mcontext.jmp_context.gpr, 32);
}

static inline size_t context_red_zone(void)
{
    return sizeof(void *) == 8 ? 288 : 220;
}
