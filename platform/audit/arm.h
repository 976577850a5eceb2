// What the audit knows of 32-bit ARM under Linux.
enum { FIRST_SAVED = 4, LAST_SAVED = 11, FIRST_SAVED_REAL = 8, LAST_SAVED_REAL = 15 };
enum { STACK_REGISTER = 13, STACK_ALIGNMENT = 8, TOC_REGISTER = -1, CACHE_LINE = 32 };
enum { EXIT_CALL = 248, EXEC_CALL = 11, FLUSH_CALL = 0xf0002 };

#define GENERAL_PREFIX "r"
#define REAL_PREFIX "d"

#define FILL_AND_EXIT(words, reals)                                                                \
    __asm__ volatile("vldmia %1, {d8-d15}\n mov r0, %0\n ldmia r0, {r4, r11, lr}\n"                \
                     "mov r0, #0\n mov r7, #248\n svc 0" ::"r"(words),                             \
                     "r"(reals)                                                                    \
                     : "memory")

static inline bool is_mapping_call(int64_t number)
{
    return number == 192;
}

// Only the kernel can flush.
static inline Flush decode_flush(uint32_t instruction)
{
    (void)instruction;
    return (Flush){0};
}

static inline bool reloads_toc(uint32_t instruction)
{
    (void)instruction;
    return false;
}
