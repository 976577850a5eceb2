// Linux on 64-bit SPARC. A handler's third argument is a struct sigcontext, not a ucontext_t.

#define CONTEXT_SIGCONTEXT_PC(pointer) ((pointer)->sigc_regs.tpc)

static inline uintptr_t context_pc(void *context)
{
    return ((struct sigcontext *)context)->sigc_regs.tpc;
}

static inline void context_set_pc(void *context, uintptr_t pc)
{
    ((struct sigcontext *)context)->sigc_regs.tpc = pc;
    ((struct sigcontext *)context)->sigc_regs.tnpc = pc + 4;
}

static inline uintptr_t context_sp(void *context)
{
    return ((struct sigcontext *)context)->sigc_regs.u_regs[14] + 2047;
}

// The context has the globals and the outs. The locals and the ins open the signal frame, in
// the 192 bytes below the context.
static inline size_t context_registers(void *context, uintptr_t *words)
{
    size_t count = copy_registers(words, ((struct sigcontext *)context)->sigc_regs.u_regs, 16);
    return count + copy_registers(words + count, (char *)context - 192, 16);
}

static inline size_t context_red_zone(void)
{
    return 0;
}
