// What the audit knows of 64-bit LoongArch under Linux.
static const SavedRun saved_runs[] = {{BANK_GENERAL, 22, 22, .name = "$fp"},
                                      {BANK_GENERAL, 23, 31, "$s#", .name_offset = 23},
                                      {BANK_REAL, 24, 31, "$f#", .qemu_names = "f#"},
                                      {0}};
enum { SAVED_COUNT = 18, GENERAL_COUNT = 32, FIRST_PROBED = 23, LAST_PROBED = 31 };
enum { STACK_REGISTER = 3, LINK_REGISTER = 1, TOC_REGISTER = -1 };
enum { STACK_ALIGNMENT = 16, RED_ZONE = 0, CACHE_LINE = 64 };
enum { FLUSH_RULE = FLUSH_HAS_NO_CALL, FLUSH_CALL = -1, CALL_NUMBER_REGISTER = 0 };
enum { EXIT_CALL = 94, EXEC_CALL = 221, MISALIGNING_CALL = -1 };

#define FILL_AND_EXIT(words, reals)                                                                \
    __asm__ volatile(".irp n, 24,25,26,27,28,29,30,31\n fld.d $f\\n, %1, 8 * (\\n - 24)\n .endr\n" \
                     "move $a0, %0\n ld.d $s0, $a0, 0\n ld.d $s8, $a0, 8\n"                        \
                     "li.d $a0, 0\n li.d $a7, 94\n b 1f\n 1: syscall 0" ::"r"(words),              \
                     "r"(reals)                                                                    \
                     : "memory")

static inline bool is_mapping_call(int64_t number)
{
    return number == 222;
}

static inline bool is_system_call(const unsigned char *bytes, size_t size)
{
    return size == 4 && memcmp(bytes, "\x00\x00\x2b\x00", size) == 0;
}

#define decode_flush decode_flush
// The caches are coherent, and ibar makes the CPU fetch afresh.
static inline Flush decode_flush(uint32_t instruction)
{
    return (Flush){(instruction & 0xffff8000) == 0x38728000, .base = -1, .index = -1,
                   .is_total = true};
}
