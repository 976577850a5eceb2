// AArch64. x18 may be the platform's, and is left alone.
#define SHIM_FRAME 528
#define SHIM_STACK_ALIGNMENT 16
#define SHIM_GENERAL                                                                               \
    {                                                                                              \
        SHIM_RANGE(19, 29), 0, SHIM_RANGE(0, 17), SHIM_RANGE(0, 1), SHIM_BIT(0)                    \
    }
#define SHIM_REAL                                                                                  \
    {                                                                                              \
        SHIM_RANGE(8, 15), 0, SHIM_RANGE(0, 7) | SHIM_RANGE(16, 31), SHIM_RANGE(0, 3), SHIM_BIT(0) \
    }
#define SHIM_GENERAL_NAMES                                                                         \
    {                                                                                              \
        "x", NULL                                                                                  \
    }
#define SHIM_REAL_PREFIX "d"
#define SHIM_SINGLES 1
#define SHIM_FIRST_ARGUMENTS                                                                       \
    {                                                                                              \
        0, 1, 2, 3, 4, 5, 6, 7, -1                                                                 \
    }
#define SHIM_RESULT 0
#define SHIM_WIDENED_BITS 0
#define SHIM_OPEN_ARGUMENT_BITS 0

static inline void shim_aim(struct shim_registers *registers, shim_function function)
{
    registers->general[16] = (uintptr_t)function;
}

// clang-format off
__asm__(".macro shim_each operation\n"
        "    .irp n,0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,19,20,21,22,23,24,25,26,27,28,29\n"
        "    \\operation x\\n, [sp, #8*\\n]\n"
        "    .endr\n"
        "    .irp n,0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31\n"
        "    \\operation d\\n, [sp, #256+8*\\n]\n"
        "    .endr\n"
        "    \\operation x30, [sp, #512]\n"
        ".endm\n"
        ".macro shim_show hook\n"
        "    sub sp, sp, #528\n"
        "    shim_each str\n"
        "    mov x19, sp; mov x0, sp; and x1, x0, #-16; mov sp, x1; bl \\hook; mov sp, x19\n"
        "    shim_each ldr\n"
        "    add sp, sp, #528\n"
        ".endm\n"
        ".pushsection .text\n"
        ".balign 16\n"
        ".globl shim_enter\n"
        ".type shim_enter, %function\n"
        "shim_enter:\n"
        "    shim_show shim_before\n"
        "    blr x16\n"
        "    shim_show shim_after\n"
        "    ret\n"
        ".popsection\n");
// clang-format on
