#include "evidence/cpu_keys.h"

#include "base/pattern.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_MASKS = 16, MOST_MASK_DIGITS = 16 };

typedef enum {
    FORM_TEXT,
    FORM_NUMBER,
    FORM_NUMBERS,
    FORM_FLAG,
    FORM_BITS,
    FORM_BYTE_ORDER,
    FORM_BYTES,
    FORM_EFFECTS,
    FORM_HABITS
} Form;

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
    [CPU_CALL_BYTES] = {"call-bytes", FORM_BYTES},
    [CPU_RETURN_BYTES] = {"return-bytes", FORM_BYTES},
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
    [CPU_EFFECTS] = {"effects", FORM_EFFECTS},
    [CPU_OTHER_NAMES] = {"other-names", FORM_TEXT},
    [CPU_LOW_HALVES] = {"low-halves", FORM_TEXT},
    [CPU_ZERO] = {"zero", FORM_TEXT},
    [CPU_CALLEE_AREA] = {"callee-area", FORM_NUMBER},
    [CPU_SIGNATURE_BITS] = {"signature-bits", FORM_NUMBER},
    [CPU_AUTHENTICATE] = {"authenticate", FORM_TEXT},
    [CPU_PC_AFTER] = {"pc-after", FORM_TEXT},
    [CPU_ARGUMENT_REGISTERS] = {"argument-registers", FORM_TEXT},
    [CPU_FLOAT_REGISTERS] = {"float-registers", FORM_TEXT},
    [CPU_SINGLE_REGISTERS] = {"single-registers", FORM_TEXT},
    [CPU_RESULT_REGISTERS] = {"result-registers", FORM_TEXT},
    [CPU_FLOAT_RESULT_REGISTERS] = {"float-result-registers", FORM_TEXT},
    [CPU_RESULT_POINTER] = {"result-pointer", FORM_TEXT},
    [CPU_STRUCT_ARGUMENT_SIZE] = {"struct-argument-size", FORM_NUMBER},
    [CPU_STRUCT_RESULT_SIZE] = {"struct-result-size", FORM_NUMBER},
    [CPU_FLOAT_STRUCT_MEMBERS] = {"float-struct-members", FORM_NUMBER},
    [CPU_CONVENTION] = {"convention", FORM_HABITS},
};

static const char *const habits[HABIT_COUNT] = {
    [HABIT_EVEN_PAIRS] = "even-pairs",
    [HABIT_FLOATS_TAKE_WORDS] = "floats-take-words",
    [HABIT_FLOATS_BY_POSITION] = "floats-by-position",
    [HABIT_LEADING_FLOATS] = "leading-floats",
    [HABIT_FLOATS_SPILL_TO_WORDS] = "floats-spill-to-words",
    [HABIT_FLOATS_WIDENED] = "floats-widened",
    [HABIT_FLOATS_BOXED] = "floats-boxed",
    [HABIT_LARGE_STRUCTS_ON_STACK] = "large-structs-on-stack",
    [HABIT_STRUCTS_BY_WORD] = "structs-by-word",
    [HABIT_STRUCTS_BY_MEMBER] = "structs-by-member",
};

const char *cpu_habit_name(Habit habit)
{
    return habits[habit];
}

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

static bool is_masked_bytes(const char *word)
{
    static const char digits[] = "0123456789abcdefABCDEF";
    size_t length = strspn(word, digits);
    return length && length % 2 == 0 && length <= MOST_MASK_DIGITS && word[length] == '/' &&
           strspn(word + length + 1, digits) == length && !word[2 * length + 1];
}

static const char *effects_expect(Arena *arena, const char *value)
{
    Strings rows = split(arena, value, ";");
    for (EACH(const char *, row, rows.items, rows.count)) {
        Strings head = split(arena, *row, " \t:");
        if (head.count && (!strchr(*row, ':') || !pattern_check(head.items[0], &(Error){0})))
            return format(arena, "the row '%s' as a regular expression, shapes, ':' and effects",
                          skip_space(*row));
    }
    return NULL;
}

static const char *habits_expect(Arena *arena, const Strings *words)
{
    Strings known = {.arena = arena};
    for (Habit habit = 0; habit < HABIT_COUNT; habit++)
        strings_add(&known, habits[habit]);
    for (EACH(const char *, word, words->items, words->count))
        if (!strings_have(&known, *word))
            return format(arena, "any of %s", strings_join(arena, &known, ", "));
    return NULL;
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
    case FORM_BYTES:
        for (size_t i = 0; i < words.count; i++)
            if (!is_masked_bytes(words.items[i]) || i == MOST_MASKS)
                return "up to 16 pairs of bytes and their mask, in hex, such as ff10/ff38";
        return NULL;
    case FORM_EFFECTS:
        return effects_expect(arena, value);
    case FORM_HABITS:
        return habits_expect(arena, &words);
    default:
        return NULL;
    }
}
