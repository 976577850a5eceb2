// What the audit knows of PowerPC, with either word size and byte order, under Linux and the stand-in.
enum { FIRST_SAVED = 14, LAST_SAVED = 31, FIRST_SAVED_REAL = 14, LAST_SAVED_REAL = 31 };
enum { STACK_REGISTER = 1, STACK_ALIGNMENT = 16, TOC_REGISTER = 2, CACHE_LINE = 128 };
enum { EXIT_CALL = 234, EXEC_CALL = 11, FLUSH_CALL = -1 };

#define GENERAL_PREFIX "r"
#define REAL_PREFIX "f"

#ifdef __powerpc64__
#define LOAD_WORDS "ld 0, 16(%0)\n ld 31, 8(%0)\n ld 14, 0(%0)\n"
#else
#define LOAD_WORDS "lwz 0, 8(%0)\n lwz 31, 4(%0)\n lwz 14, 0(%0)\n"
#endif
#define FILL_AND_EXIT(words, reals)                                                                \
    __asm__ volatile(".irp n, 14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31\n"             \
                     "lfd \\n, 8 * (\\n - 14)(%1)\n .endr\n" LOAD_WORDS "mtlr 0\n"                 \
                     "li 3, 0\n li 0, 234\n sc" ::"b"(words),                                      \
                     "b"(reals)                                                                    \
                     : "memory")

static inline bool is_mapping_call(int64_t number)
{
    return number == 90 || number == 192;
}

// icbi; or the load with which ppc-builtin.h marks a line.
static inline Flush decode_flush(uint32_t instruction)
{
    int base = (int)(instruction >> 16 & 31), index = (int)(instruction >> 11 & 31);
    bool is_mark = (instruction & 0xffff07ff) == 0x7c00062c;
    return (Flush){is_mark || (instruction & 0xfc0007ff) == 0x7c0007ac, is_mark, base ? base : -1,
                   index};
}

// ld or lwz of r2 from the stack.
static inline bool reloads_toc(uint32_t instruction)
{
    return instruction >> 16 == 0xe841 || instruction >> 16 == 0x8041;
}
