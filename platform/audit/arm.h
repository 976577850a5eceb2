// What the audit knows of 32-bit ARM under Linux.
static const SavedRun saved_runs[] = {
    {BANK_GENERAL, 4, 11, .name = "r#"}, {BANK_REAL, 8, 15, "d#", .qemu_names = "d#"}, {0}};
enum { SAVED_COUNT = 16, GENERAL_COUNT = 14, FIRST_PROBED = 4, LAST_PROBED = 11 };
enum { STACK_REGISTER = 13, LINK_REGISTER = 14, TOC_REGISTER = -1 };
enum { STACK_ALIGNMENT = 8, RED_ZONE = 0, CACHE_LINE = 32 };
// Only the kernel can flush.
enum { FLUSH_RULE = FLUSH_CALL_TAKES_END, FLUSH_CALL = 0xf0002, CALL_NUMBER_REGISTER = 7 };
enum { EXIT_CALL = 248, EXEC_CALL = 11, MISALIGNING_CALL = -1 };

#define FILL_AND_EXIT(words, reals)                                                                \
    __asm__ volatile("vldmia %1, {d8-d15}\n mov r0, %0\n ldmia r0, {r4, r11}\n"                    \
                     "mov r0, #0\n mov r7, #248\n b 1f\n 1: svc 0" ::"r"(words),                   \
                     "r"(reals)                                                                    \
                     : "memory")

static inline bool is_mapping_call(int64_t number)
{
    return number == 192;
}

static inline bool is_system_call(const unsigned char *bytes, size_t size)
{
    return (size == 4 && memcmp(bytes, "\x00\x00\x00\xef", size) == 0) ||
           (size == 2 && memcmp(bytes, "\x00\xdf", size) == 0);
}
