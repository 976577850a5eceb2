// NetBSD on i386. The stack pointer is _REG_UESP, which _UC_MACHINE_SP reads, and not _REG_ESP.
#include <ucontext.h>

#define CONTEXT_SIGCONTEXT_PC(pointer) ((pointer)->sc_eip)

static inline uintptr_t context_pc(void *context)
{
    return (uintptr_t)_UC_MACHINE_PC((ucontext_t *)context);
}

static inline void context_set_pc(void *context, uintptr_t pc)
{
    _UC_MACHINE_SET_PC((ucontext_t *)context, pc);
}

static inline uintptr_t context_sp(void *context)
{
    return (uintptr_t)_UC_MACHINE_SP((ucontext_t *)context);
}

static inline size_t context_registers(void *context, uintptr_t *words)
{
    return copy_registers(words, ((ucontext_t *)context)->uc_mcontext.__gregs, _NGREG);
}

static inline size_t context_red_zone(void)
{
    return 0;
}
