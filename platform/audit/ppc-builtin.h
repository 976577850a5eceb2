// On PowerPC, GCC's __builtin___clear_cache makes no code. That is enough for a page that has never
// been run, which Linux flushes itself, and not for code that is rewritten. An audited build
// includes this file, so that the audit can tell the two apart.
#if !defined __ASSEMBLER__ && !defined __clang__
#define __builtin___clear_cache(start, end)                                                        \
    __extension__({                                                                                \
        unsigned long audit_at = (unsigned long)(start) / 32 * 32;                                 \
        unsigned long audit_end = (unsigned long)(end);                                            \
        for (; audit_at < audit_end; audit_at += 32)                                               \
            __asm__ volatile("lhbrx 0, 0, %0" ::"b"(audit_at) : "r0", "memory");                   \
    })
#endif
