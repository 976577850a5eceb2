// IBM Z. r6 is both an argument and callee-saved.
#define SHIM_FRAME 528
#define SHIM_STACK_ALIGNMENT 8
#define SHIM_GENERAL                                                                               \
    {                                                                                              \
        SHIM_RANGE(6, 13), SHIM_BIT(6), SHIM_RANGE(0, 5), SHIM_BIT(2), SHIM_BIT(2)                 \
    }
#define SHIM_REAL                                                                                  \
    {                                                                                              \
        SHIM_RANGE(8, 15), 0, SHIM_RANGE(0, 7), SHIM_BIT(0), SHIM_BIT(0)                           \
    }
#define SHIM_GENERAL_NAMES                                                                         \
    {                                                                                              \
        "r", NULL                                                                                  \
    }
#define SHIM_REAL_PREFIX "f"
#define SHIM_FIRST_ARGUMENTS                                                                       \
    {                                                                                              \
        2, 3, 4, 5, 6, -1                                                                          \
    }
#define SHIM_RESULT 2
#define SHIM_WIDENED_BITS 64
#define SHIM_OPEN_ARGUMENT_BITS 0

static inline void shim_aim(struct shim_registers *registers, shim_function function)
{
    registers->general[1] = (uintptr_t)function;
}

// clang-format off
__asm__(".macro shim_reals operation\n"
        "    .irp n,0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15\n"
        "    \\operation %f\\n, 256+8*\\n(%r15)\n"
        "    .endr\n"
        ".endm\n"
        ".macro shim_show hook\n"
        "    lay %r15, -528(%r15); stmg %r0, %r13, 0(%r15); stg %r14, 512(%r15)\n"
        "    shim_reals std\n"
        "    lgr %r7, %r15; lgr %r2, %r15; nill %r15, 0xfff8; lay %r15, -160(%r15)\n"
        "    brasl %r14, \\hook; lgr %r15, %r7\n"
        "    shim_reals ld\n"
        "    lmg %r0, %r13, 0(%r15); lg %r14, 512(%r15); la %r15, 528(%r15)\n"
        ".endm\n"
        ".pushsection .text\n"
        ".balign 16\n"
        ".globl shim_enter\n"
        ".type shim_enter, %function\n"
        "shim_enter:\n"
        "    shim_show shim_before\n"
        "    basr %r14, %r1\n"
        "    shim_show shim_after\n"
        "    br %r14\n"
        ".popsection\n");
// clang-format on
