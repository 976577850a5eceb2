#include "evidence/cpu_keys.h"

#include <errno.h>
#include <stdlib.h>

typedef enum { FORM_TEXT, FORM_NUMBER, FORM_NUMBERS, FORM_FLAG, FORM_BITS, FORM_BYTE_ORDER } Form;

static const struct {
    const char *name;
    Form form;
} keys[CPU_KEY_COUNT] = {
    [CPU_BITS] = {"bits", FORM_BITS},
    [CPU_BYTE_ORDER] = {"byte-order", FORM_BYTE_ORDER},
    [CPU_ELF_MACHINE] = {"elf-machine", FORM_NUMBER},
    [CPU_ELF_FLAGS] = {"elf-flags", FORM_NUMBER},
    [CPU_ELF_ABI_MASK] = {"elf-abi-mask", FORM_NUMBER},
    [CPU_ELF_ABI_NAME] = {"elf-abi-name", FORM_TEXT},
    [CPU_CORE] = {"core", FORM_TEXT},
    [CPU_GDB] = {"gdb", FORM_TEXT},
    [CPU_GDB_BLOCK_PLACE] = {"gdb-block-place", FORM_NUMBERS},
    [CPU_PC] = {"pc", FORM_TEXT},
    [CPU_SP] = {"sp", FORM_TEXT},
    [CPU_LINK] = {"link", FORM_TEXT},
    [CPU_TOC] = {"toc", FORM_TEXT},
    [CPU_FRAME] = {"frame", FORM_TEXT},
    [CPU_DISASSEMBLER] = {"disassembler", FORM_TEXT},
    [CPU_THUMB_DISASSEMBLER] = {"thumb-disassembler", FORM_TEXT},
    [CPU_THUMB_FLAG] = {"thumb-flag", FORM_FLAG},
    [CPU_CALL] = {"call", FORM_TEXT},
    [CPU_INSTRUCTION_SIZE] = {"instruction-size", FORM_NUMBER},
    [CPU_RETURN_OFFSET] = {"return-offset", FORM_NUMBER},
    [CPU_FIRST_INSTRUCTIONS] = {"first-instructions", FORM_TEXT},
    [CPU_TOC_BIAS] = {"toc-bias", FORM_NUMBER},
    [CPU_DIRECT_BRANCH] = {"direct-branch", FORM_TEXT},
    [CPU_BRANCH_REACH] = {"branch-reach", FORM_NUMBERS},
    [CPU_BRANCH_TYPE] = {"branch-type", FORM_FLAG},
    [CPU_LANDING_PAD] = {"landing-pad", FORM_TEXT},
    [CPU_ALWAYS_LEGAL] = {"always-legal", FORM_TEXT},
    [CPU_TRAP] = {"trap", FORM_TEXT},
    [CPU_STACK_ALIGNMENT] = {"stack-alignment", FORM_NUMBER},
    [CPU_STACK_BIAS] = {"stack-bias", FORM_NUMBER},
    [CPU_ALIGNED_ACCESS] = {"aligned-access", FORM_TEXT},
    [CPU_STRICT_ALIGNMENT] = {"strict-alignment", FORM_TEXT},
    [CPU_LARGEST_PAGE] = {"largest-page", FORM_NUMBER},
    [CPU_PAGE_SIZE] = {"page-size", FORM_NUMBER},
    [CPU_QUIET_DIVISION] = {"quiet-division", FORM_TEXT},
    [CPU_CALLER_WIDENS] = {"caller-widens", FORM_TEXT},
    [CPU_VARIADIC_DIFFERS] = {"variadic-differs", FORM_TEXT},
    [CPU_CODE_ALIGNMENT] = {"code-alignment", FORM_NUMBER},
    [CPU_EMULATOR_FAULTS] = {"emulator-faults", FORM_TEXT},
    [CPU_SIGNAL_RETURN] = {"signal-return", FORM_TEXT},
    [CPU_KERNEL_COMPLETES] = {"kernel-completes", FORM_TEXT},
};

const char *cpu_key_name(CpuKey key)
{
    return keys[key].name;
}

bool cpu_key_find(const char *name, CpuKey *key)
{
    for (*key = 0; *key < CPU_KEY_COUNT; ++*key)
        if (equal(keys[*key].name, name))
            return true;
    return false;
}

Strings cpu_key_names(Arena *arena)
{
    Strings names = {.arena = arena};
    for (size_t i = 0; i < COUNT(keys); i++)
        strings_add(&names, keys[i].name);
    return names;
}

static bool is_number(const char *word)
{
    char *end;
    errno = 0;
    (void)strtoull(word, &end, 0);
    return end != word && !*end && !errno;
}

const char *cpu_key_expects(Arena *arena, CpuKey key, const char *value)
{
    Strings words = split_words(arena, value);
    // An empty value leaves the key unset.
    if (!words.count)
        return NULL;
    switch (keys[key].form) {
    case FORM_NUMBER:
        return is_number(value) ? NULL : "one number, such as 16 or 0x10";
    case FORM_NUMBERS:
        for (size_t i = 0; i < words.count; i++)
            if (!is_number(words.items[i]))
                return "numbers, such as 16 or 0x10, with spaces between them";
        return NULL;
    case FORM_FLAG:
        if (words.count == 2 && is_number(words.items[1]))
            return NULL;
        return "a register and a mask, such as cpsr 0x20";
    case FORM_BITS:
        if (is_number(value) && (strtol(value, NULL, 0) == 32 || strtol(value, NULL, 0) == 64))
            return NULL;
        return "32 or 64";
    case FORM_BYTE_ORDER:
        return equal(value, "big") || equal(value, "little") ? NULL : "big or little";
    default:
        return NULL;
    }
}
