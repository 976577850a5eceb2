// What the audit knows of x86-64 under Linux.
static const SavedRun saved_runs[] = {{BANK_GENERAL, 3, 3, .name = "rbx"},
                                      {BANK_GENERAL, 5, 5, .name = "rbp"},
                                      {BANK_GENERAL, 12, 15, .name = "r#"},
                                      {0}};
enum { SAVED_COUNT = 6, GENERAL_COUNT = 16, FIRST_PROBED = 3, LAST_PROBED = 15 };
enum { STACK_REGISTER = 4, LINK_REGISTER = LINK_IS_ON_STACK, TOC_REGISTER = -1 };
enum { STACK_ALIGNMENT = 16, RED_ZONE = 128, CACHE_LINE = 64 };
// The CPU keeps its caches coherent.
enum { FLUSH_RULE = FLUSH_IS_NEEDLESS, FLUSH_CALL = -1, CALL_NUMBER_REGISTER = 0 };
enum { EXIT_CALL = 231, EXEC_CALL = 59, MISALIGNING_CALL = 13 };

#define FILL_AND_EXIT(words, reals)                                                                \
    __asm__ volatile("mov %0, %%rax\n mov (%%rax), %%rbx\n mov 8(%%rax), %%r15\n"                  \
                     "xor %%edi, %%edi\n mov $231, %%eax\n jmp 1f\n 1: syscall" ::"r"(words),      \
                     "r"(reals)                                                                    \
                     : "memory")

#define gdb_number gdb_number
static inline int gdb_number(int number)
{
    static const int first[] = {0, 2, 3, 1, 7, 6, 4, 5};
    return number < 8 ? first[number] : number;
}

static inline bool is_mapping_call(int64_t number)
{
    return number == 9;
}

static inline bool is_system_call(const unsigned char *bytes, size_t size)
{
    return size == 2 && memcmp(bytes, "\x0f\x05", size) == 0;
}
