// What the audit knows of 64-bit RISC-V under Linux.
static const SavedRun saved_runs[] = {{BANK_GENERAL, 8, 9, "s#", .name_offset = 8},
                                      {BANK_GENERAL, 18, 27, "s#", .name_offset = 16},
                                      {BANK_REAL, 0, 11, "fs#", .qemu_names = "fs#"},
                                      {0}};
enum { SAVED_COUNT = 24, GENERAL_COUNT = 32, FIRST_PROBED = 9, LAST_PROBED = 27 };
enum { STACK_REGISTER = 2, LINK_REGISTER = 1, TOC_REGISTER = -1 };
enum { STACK_ALIGNMENT = 16, RED_ZONE = 0, CACHE_LINE = 64 };
// fence.i is not enough, since the thread may move to another hart.
enum { FLUSH_RULE = FLUSH_CALL_TAKES_ALL, FLUSH_CALL = 259, CALL_NUMBER_REGISTER = 17 };
enum { EXIT_CALL = 94, EXEC_CALL = 221, MISALIGNING_CALL = -1 };

#define FILL_AND_EXIT(words, reals)                                                                \
    __asm__ volatile(".irp n, 0,1,2,3,4,5,6,7,8,9,10,11\n fld fs\\n, 8 * \\n(%1)\n .endr\n"        \
                     "mv a0, %0\n ld s1, 0(a0)\n ld s11, 8(a0)\n"                                  \
                     "li a0, 0\n li a7, 94\n j 1f\n 1: ecall" ::"r"(words),                        \
                     "r"(reals)                                                                    \
                     : "memory")

static inline bool is_mapping_call(int64_t number)
{
    return number == 222;
}

static inline bool is_system_call(const unsigned char *bytes, size_t size)
{
    return size == 4 && memcmp(bytes, "\x73\x00\x00\x00", size) == 0;
}
