// What the audit knows of 64-bit ARM under Linux.
enum { FIRST_SAVED = 19, LAST_SAVED = 29, FIRST_SAVED_REAL = 8, LAST_SAVED_REAL = 15 };
enum { STACK_REGISTER = 31, STACK_ALIGNMENT = 16, TOC_REGISTER = -1, CACHE_LINE = 64 };
enum { EXIT_CALL = 94, EXEC_CALL = 221, FLUSH_CALL = -1 };

#define GENERAL_PREFIX "x"
#define REAL_PREFIX "d"

#define FILL_AND_EXIT(words, reals)                                                                \
    __asm__ volatile(".irp n, 8,9,10,11,12,13,14,15\n ldr d\\n, [%1, 8 * (\\n - 8)]\n .endr\n"     \
                     "mov x0, %0\n ldp x19, x29, [x0]\n ldr x30, [x0, 16]\n"                       \
                     "mov x0, 0\n mov x8, 94\n svc 0" ::"r"(words),                                \
                     "r"(reals)                                                                    \
                     : "memory")

static inline bool is_mapping_call(int64_t number)
{
    return number == 222;
}

// ic ivau
static inline Flush decode_flush(uint32_t instruction)
{
    return (Flush){(instruction & 0xffffffe0) == 0xd50b7520, .base = (int)(instruction & 31),
                   .index = -1};
}

static inline bool reloads_toc(uint32_t instruction)
{
    (void)instruction;
    return false;
}
