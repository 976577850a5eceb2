// For CPUs on which a C function pointer is the address of the first instruction.

static inline uintptr_t emit_branch_target(uintptr_t address)
{
    return address;
}

static inline any_function emit_callable(struct code *code)
{
    return (any_function)(uintptr_t)code->start;
}

static inline uintptr_t emit_entry_of(any_function function)
{
    return (uintptr_t)function;
}
