// Signal contexts of @os@ on @cpu@.
// `context` is the third argument of an SA_SIGINFO handler: on most systems, a ucontext_t.
//
// A hook inside `#if 0` counts as missing, and the cases that need it are UNSUPPORTED. Write its
// body, take away the `#if 0` and `#endif`, and run the case that is named above it.

// The address of the interrupted instruction.
// Proved by signal/context-pc.c.
#if 0
static inline uintptr_t context_pc(void *context)
{
}
#endif

// The stack pointer, with any bias removed.
// Proved by signal/context-sp.c.
#if 0
static inline uintptr_t context_sp(void *context)
{
}
#endif

// Set where the handler returns to.
// Proved by signal/resume-at-pc.c.
#if 0
static inline void context_set_pc(void *context, uintptr_t pc)
{
}
#endif

// Copy up to 64 general registers, as copy_registers does, and return how many.
// Proved by gc/register-roots.c.
#if 0
static inline size_t context_registers(void *context, uintptr_t *words)
{
}
#endif

// How many bytes below the stack pointer a function may use.
#if 0
static inline size_t context_red_zone(void)
{
}
#endif
