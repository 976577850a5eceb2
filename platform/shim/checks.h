// The part of the shim that is the same on every CPU. See <bringup/shim.h>.
#define SHIM_INTERNAL __attribute__((used, noinline, visibility("hidden")))

// Not hidden, since a hidden function's address may be taken for a descriptor's or a Thumb one's.
void shim_enter(void);
SHIM_INTERNAL void shim_before(struct shim_registers *registers);
SHIM_INTERNAL void shim_after(struct shim_registers *registers);

static const struct shim_bank shim_general = SHIM_GENERAL, shim_real = SHIM_REAL;
static const int shim_arguments[] = SHIM_FIRST_ARGUMENTS;

// One call is under way at a time.
static struct {
    shim_function function;
    const char *shape;
    int is_callback, has_complained;
    struct shim_registers entry, given;
    uintptr_t *stack, toc;
} shim;

#ifdef SHIM_PROBE
#include "probe.h"
#else
#define shim_probe(registers, is_return) ((void)0)
#endif

static inline shim_function shim_expect(shim_function function, const char *shape, int is_callback)
{
    static shim_function volatile entry = shim_enter;
    shim.function = function;
    shim.shape = shape;
    shim.is_callback = is_callback;
    shim.has_complained = 0;
    return entry;
}

static void shim_complain(const char *what, const char *name, int number)
{
    if (shim.has_complained++)
        return;
    printf(number < 0 ? "broken = %s%s\n" : "broken = %s%s%d\n", what, name, number);
    fflush(stdout);
}

static uint64_t shim_pattern(int number)
{
    return 0x7ff4deadbeef0001ULL + ((uint64_t)number << 8);
}

// 0 for any other type.
static int shim_bits_of(char letter)
{
    if (letter == 'b' || letter == 'B')
        return 8;
    if (letter == 'h' || letter == 'H')
        return 16;
    return letter == 'i' || letter == 'I' ? 32 : 0;
}

static uintptr_t shim_low_bits(int count)
{
    return count >= (int)sizeof(uintptr_t) * 8 ? UINTPTR_MAX : ((uintptr_t)1 << count) - 1;
}

static int shim_is_widened(uintptr_t value, char letter)
{
    int bits = shim_bits_of(letter), is_signed = letter >= 'a';
#ifdef SHIM_WIDENS_UNSIGNED_BY_SIGN
    is_signed |= letter == 'I';
#endif
    if (!bits || bits >= SHIM_WIDENED_BITS)
        return 1;
    uintptr_t above = shim_low_bits(SHIM_WIDENED_BITS) & ~shim_low_bits(bits);
    return (value & above) == (is_signed && value >> (bits - 1) & 1 ? above : 0);
}

// Where the ABI demands no widening, the bits above a narrow integer may hold anything.
static void shim_spoil_above(uintptr_t *value, char letter, int least_bits)
{
    int bits = shim_bits_of(letter);
    if (!bits || SHIM_WIDENED_BITS)
        return;
    uintptr_t meant = shim_low_bits(bits > least_bits ? bits : least_bits);
    *value = (*value & meant) | ((uintptr_t)0x5a5a5a5a5a5a5a5aULL & ~meant);
}

static void shim_fill(struct shim_registers *registers, uint32_t general, uint32_t real)
{
    for (int i = 0; i < 32; i++) {
        if (general >> i & 1)
            registers->general[i] = (uintptr_t)shim_pattern(i);
        if (real >> i & 1)
            registers->real[i] = shim_pattern(32 + i);
    }
}

static uintptr_t *shim_stack(struct shim_registers *registers)
{
    return (uintptr_t *)((char *)registers + SHIM_FRAME);
}

void shim_before(struct shim_registers *registers)
{
    shim.entry = *registers;
    shim.stack = shim_stack(registers);
    if (!shim.is_callback && (uintptr_t)shim.stack % SHIM_STACK_ALIGNMENT)
        shim_complain("the stack is misaligned at the call: it must be a multiple of ", "",
                      SHIM_STACK_ALIGNMENT);
    for (int i = 0; shim.shape[i + 1] && shim_arguments[i] >= 0; i++) {
        uintptr_t *argument = &registers->general[shim_arguments[i]];
        if (shim.is_callback)
            shim_spoil_above(argument, shim.shape[i + 1], SHIM_OPEN_ARGUMENT_BITS);
        else if (!shim_is_widened(*argument, shim.shape[i + 1]))
            shim_complain("a narrow argument is not widened as the ABI demands", "", -1);
    }
    if (shim.is_callback)
        shim_fill(registers, shim_general.kept & ~shim_general.arguments, shim_real.kept);
    shim_probe(registers, 0);
    shim_aim(registers, shim.function);
#ifdef SHIM_TOC_SLOT
    shim.toc = shim.stack[SHIM_TOC_SLOT / sizeof(uintptr_t)];
#endif
    shim.given = *registers;
}

static void shim_check_callback(struct shim_registers *registers)
{
    static const char *const names[] = SHIM_GENERAL_NAMES;
    static const char changed[] = "a callback changed the callee-saved register ";
    int may_pop = 0;
#ifdef SHIM_CALLEE_MAY_POP
    may_pop = *shim.shape == '{';
#endif
    if (shim_stack(registers) != shim.stack + may_pop)
        shim_complain("a callback returned with another stack pointer", "", -1);
    for (int i = 0; i < 32; i++) {
        if (shim_general.kept >> i & 1) {
            if (registers->general[i] != shim.given.general[i])
                shim_complain(changed, names[1] ? names[i] : names[0], names[1] ? -1 : i);
            registers->general[i] = shim.entry.general[i];
        }
        if (shim_real.kept >> i & 1) {
            if (registers->real[i] != shim.given.real[i])
                shim_complain(changed, SHIM_REAL_PREFIX, i);
            registers->real[i] = shim.entry.real[i];
        }
    }
#ifdef SHIM_TOC_SLOT
    // A stub without a frame may save there the TOC that it was given.
    uintptr_t *slot = &shim.stack[SHIM_TOC_SLOT / sizeof(uintptr_t)];
    if (*slot != shim.toc && *slot != shim.given.general[2])
        shim_complain("a callback overwrote its caller's TOC", "", -1);
    *slot = shim.toc;
#endif
    if (!shim_is_widened(registers->general[SHIM_RESULT], *shim.shape))
        shim_complain("a narrow result is not widened as the ABI demands", "", -1);
}

static void shim_spoil(struct shim_registers *registers)
{
    char result = *shim.shape;
    uint32_t general = 0, real = 0;
    // On ARM, a variadic function returns a real where it would an integer.
    if (result == '{' || result == '.') {
        general = shim_general.results;
        real = shim_real.results;
    } else if (result == 'f' || result == 'd') {
        real = shim_real.scalar;
        // With no such bank, it comes back as an integer does.
        general = real ? 0 : shim_general.scalar;
    } else if (result != 'v') {
        int is_pair = (result == 'l' || result == 'L') && sizeof(uintptr_t) == 4;
        general = is_pair ? shim_general.scalar : SHIM_BIT(SHIM_RESULT);
    }
    shim_fill(registers, shim_general.scratch & ~general, shim_real.scratch & ~real);
    shim_spoil_above(&registers->general[SHIM_RESULT], result, 0);
}

void shim_after(struct shim_registers *registers)
{
    if (shim.is_callback)
        shim_check_callback(registers);
    else
        shim_spoil(registers);
    shim_probe(registers, 1);
    registers->link = shim.entry.link;
}
