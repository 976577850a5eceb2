// What the audit knows of PowerPC, with either word size and byte order, under Linux and the stand-in.
// The 32-bit CPU that qemu emulates has no vectors.
static const SavedRun saved_runs[] = {{BANK_GENERAL, 14, 31, .name = "r#"},
                                      {BANK_REAL, 14, 31, "f#", .qemu_names = "f#"},
#if AUDIT_WORD == 8
                                      {BANK_VECTOR, 20, 31, "v#", .qemu_names = "vr#"},
#endif
                                      {BANK_CONDITION, 2, 4, "cr#", .qemu_names = "cr"},
                                      {BANK_GENERAL, 2, 2, .name = "r#"},
                                      {0}};
enum {
    SAVED_COUNT = AUDIT_WORD == 8 ? 64 : 40,
    GENERAL_COUNT = 32,
    FIRST_PROBED = 14,
    LAST_PROBED = 31
};
enum { STACK_REGISTER = 1, LINK_REGISTER = LINK_IS_SPECIAL, TOC_REGISTER = 2 };
enum { STACK_ALIGNMENT = 16, RED_ZONE = AUDIT_WORD == 8 ? 288 : 0, CACHE_LINE = 128 };
enum { FLUSH_RULE = FLUSH_HAS_NO_CALL, FLUSH_CALL = -1, CALL_NUMBER_REGISTER = 0 };
enum { EXIT_CALL = 234, EXEC_CALL = 11, MISALIGNING_CALL = -1 };

#if AUDIT_WORD == 8
#define LOAD_REST                                                                                  \
    ".machine power7\n .irp n, 20,21,22,23,24,25,26,27,28,29,30,31\n"                              \
    "li 0, 144 + 16 * (\\n - 20)\n lvx \\n, %1, 0\n .endr\n"                                       \
    "ld 0, 24(%0)\n mtcrf 255, 0\n ld 0, 16(%0)\n ld 31, 8(%0)\n ld 14, 0(%0)\n"
#else
#define LOAD_REST "lwz 0, 12(%0)\n mtcrf 255, 0\n lwz 0, 8(%0)\n lwz 31, 4(%0)\n lwz 14, 0(%0)\n"
#endif
#define FILL_AND_EXIT(words, reals)                                                                \
    __asm__ volatile(".irp n, 14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31\n"             \
                     "lfd \\n, 8 * (\\n - 14)(%1)\n .endr\n" LOAD_REST "mtlr 0\n"                  \
                     "li 3, 0\n li 0, 234\n b 1f\n 1: sc" ::"b"(words),                            \
                     "b"(reals)                                                                    \
                     : "memory")

static inline bool is_mapping_call(int64_t number)
{
    return number == 90 || number == 192;
}

static inline bool is_system_call(const unsigned char *bytes, size_t size)
{
    return (size == 4 && memcmp(bytes, "\x44\x00\x00\x02", size) == 0) ||
           (size == 4 && memcmp(bytes, "\x02\x00\x00\x44", size) == 0);
}

#define decode_flush decode_flush
// icbi; or the load with which ppc-builtin.h marks a line.
static inline Flush decode_flush(uint32_t instruction)
{
    int base = (int)(instruction >> 16 & 31), index = (int)(instruction >> 11 & 31);
    bool is_mark = (instruction & 0xffff07ff) == 0x7c00062c;
    return (Flush){is_mark || (instruction & 0xfc0007ff) == 0x7c0007ac, is_mark, base ? base : -1,
                   .index = index};
}

#define reloads_toc reloads_toc
// ld or lwz of r2 from the stack.
static inline bool reloads_toc(uint32_t instruction)
{
    return instruction >> 16 == 0xe841 || instruction >> 16 == 0x8041;
}
