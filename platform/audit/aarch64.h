// What the audit knows of 64-bit ARM under Linux. Each CPU's file has the same names.
//
// General registers are numbered as qemu keeps them. harness/plugin/audit/audit.h has the functions
// that a file may leave out. FILL_AND_EXIT loads FIRST_PROBED, LAST_PROBED and any special registers from `words`, and
// the other saved banks from `reals`, in order; it then jumps to a system call that exits.
// MISALIGNING_CALL sets a signal's handler, where qemu enters those with the stack misaligned.
static const SavedRun saved_runs[] = {
    {BANK_GENERAL, 19, 29, .name = "x#"}, {BANK_REAL, 8, 15, "d#", .qemu_names = "v# z#"}, {0}};
enum { SAVED_COUNT = 19, GENERAL_COUNT = 32, FIRST_PROBED = 19, LAST_PROBED = 29 };
enum { STACK_REGISTER = 31, LINK_REGISTER = 30, TOC_REGISTER = -1 };
enum { STACK_ALIGNMENT = 16, RED_ZONE = 0, CACHE_LINE = 64 };
enum { FLUSH_RULE = FLUSH_HAS_NO_CALL, FLUSH_CALL = -1, CALL_NUMBER_REGISTER = 0 };
enum { EXIT_CALL = 94, EXEC_CALL = 221, MISALIGNING_CALL = -1 };

#define FILL_AND_EXIT(words, reals)                                                                \
    __asm__ volatile(".irp n, 8,9,10,11,12,13,14,15\n ldr d\\n, [%1, 8 * (\\n - 8)]\n .endr\n"     \
                     "mov x0, %0\n ldp x19, x29, [x0]\n"                                           \
                     "mov x0, 0\n mov x8, 94\n b 1f\n 1: svc 0" ::"r"(words),                      \
                     "r"(reals)                                                                    \
                     : "memory")

static inline bool is_mapping_call(int64_t number)
{
    return number == 222;
}

static inline bool is_system_call(const unsigned char *bytes, size_t size)
{
    return size == 4 && memcmp(bytes, "\x01\x00\x00\xd4", size) == 0;
}

#define decode_flush decode_flush
// ic ivau
static inline Flush decode_flush(uint32_t instruction)
{
    return (Flush){(instruction & 0xffffffe0) == 0xd50b7520, .base = (int)(instruction & 31),
                   .index = -1};
}
