// What the audit knows of 32-bit MIPS under Linux. Its saved doubles have the even numbers.
static const SavedRun saved_runs[] = {{BANK_GENERAL, 16, 23, .name = "$#"},
                                      {BANK_GENERAL, 30, 30, .name = "$fp"},
                                      {BANK_REAL, 20, 20, "$f#", .qemu_names = "f#"},
                                      {BANK_REAL, 22, 22, "$f#", .qemu_names = "f#"},
                                      {BANK_REAL, 24, 24, "$f#", .qemu_names = "f#"},
                                      {BANK_REAL, 26, 26, "$f#", .qemu_names = "f#"},
                                      {BANK_REAL, 28, 28, "$f#", .qemu_names = "f#"},
                                      {BANK_REAL, 30, 30, "$f#", .qemu_names = "f#"},
                                      {0}};
enum { SAVED_COUNT = 15, GENERAL_COUNT = 32, FIRST_PROBED = 16, LAST_PROBED = 30 };
enum { STACK_REGISTER = 29, LINK_REGISTER = 31, TOC_REGISTER = -1 };
enum { STACK_ALIGNMENT = 8, RED_ZONE = 0, CACHE_LINE = 32 };
enum { FLUSH_RULE = FLUSH_CALL_TAKES_SIZE, FLUSH_CALL = 4147, CALL_NUMBER_REGISTER = 0 };
enum { EXIT_CALL = 4246, EXEC_CALL = 4011, MISALIGNING_CALL = -1 };

#define FILL_AND_EXIT(words, reals)                                                                \
    __asm__ volatile(".irp n, 20,22,24,26,28,30\n ldc1 $f\\n, 4 * (\\n - 20)(%1)\n .endr\n"        \
                     "move $4, %0\n lw $16, 0($4)\n lw $30, 4($4)\n"                               \
                     "li $4, 0\n li $2, 4246\n b 1f\n nop\n 1: syscall" ::"r"(words),              \
                     "r"(reals)                                                                    \
                     : "memory")

static inline bool is_mapping_call(int64_t number)
{
    return number == 4090 || number == 4210;
}

static inline bool is_system_call(const unsigned char *bytes, size_t size)
{
    return size == 4 && memcmp(bytes, "\x0c\x00\x00\x00", size) == 0;
}

#define decode_flush decode_flush
// synci
static inline Flush decode_flush(uint32_t instruction)
{
    return (Flush){(instruction & 0xfc1f0000) == 0x041f0000, .base = (int)(instruction >> 21 & 31),
                   .index = -1, .offset = (int16_t)instruction};
}
