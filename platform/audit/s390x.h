// What the audit knows of IBM Z under Linux.
static const SavedRun saved_runs[] = {
    {BANK_GENERAL, 6, 13, .name = "r#"}, {BANK_REAL, 8, 15, "f#", .qemu_names = "f#"}, {0}};
enum { SAVED_COUNT = 16, GENERAL_COUNT = 16, FIRST_PROBED = 6, LAST_PROBED = 13 };
enum { STACK_REGISTER = 15, LINK_REGISTER = 14, TOC_REGISTER = -1 };
enum { STACK_ALIGNMENT = 8, RED_ZONE = 0, CACHE_LINE = 256 };
// The CPU keeps its caches coherent.
enum { FLUSH_RULE = FLUSH_IS_NEEDLESS, FLUSH_CALL = -1, CALL_NUMBER_REGISTER = 0 };
enum { EXIT_CALL = 248, EXEC_CALL = 11, MISALIGNING_CALL = -1 };

#define FILL_AND_EXIT(words, reals)                                                                \
    __asm__ volatile(".irp n, 8,9,10,11,12,13,14,15\n ld %%f\\n, 8 * (\\n - 8)(%1)\n .endr\n"      \
                     "lgr %%r1, %0\n lg %%r6, 0(%%r1)\n lg %%r13, 8(%%r1)\n"                       \
                     "lghi %%r2, 0\n j 1f\n nopr\n 1: svc 248" ::"a"(words),                       \
                     "a"(reals)                                                                    \
                     : "memory")

#define gdb_number gdb_number
static inline int gdb_number(int number)
{
    return number + 2; // after the two halves of the PSW
}

static inline bool is_mapping_call(int64_t number)
{
    return number == 90;
}

static inline bool is_system_call(const unsigned char *bytes, size_t size)
{
    return size == 2 && *bytes == 0x0a;
}
