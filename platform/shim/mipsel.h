// MIPS, by the o32 ABI, in which a double takes an even register and the next.
#define SHIM_FRAME 400
#define SHIM_STACK_ALIGNMENT 8
#define SHIM_GENERAL                                                                               \
    {                                                                                              \
        SHIM_RANGE(16, 23) | SHIM_BIT(30), 0, SHIM_RANGE(2, 15) | SHIM_RANGE(24, 25),              \
            SHIM_RANGE(2, 3), SHIM_RANGE(2, 3)                                                     \
    }
#define SHIM_REAL                                                                                  \
    {                                                                                              \
        0x55555555U & SHIM_RANGE(20, 31), 0, 0x55555555U & SHIM_RANGE(0, 19), SHIM_RANGE(0, 2),    \
            SHIM_BIT(0)                                                                            \
    }
#define SHIM_GENERAL_NAMES                                                                         \
    {                                                                                              \
        "$", NULL                                                                                  \
    }
#define SHIM_REAL_PREFIX "$f"
#define SHIM_FIRST_ARGUMENTS                                                                       \
    {                                                                                              \
        4, 5, 6, 7, -1                                                                             \
    }
#define SHIM_RESULT 2
#define SHIM_WIDENED_BITS 32
#define SHIM_OPEN_ARGUMENT_BITS 0

static inline void shim_aim(struct shim_registers *registers, shim_function function)
{
    registers->general[25] = (uintptr_t)function;
}

// clang-format off
__asm__(".macro shim_each word, real\n"
        "    .irp n,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,28,30\n"
        "    \\word $\\n, 4*\\n($sp)\n"
        "    .endr\n"
        "    .irp n,0,2,4,6,8,10,12,14,16,18,20,22,24,26,28,30\n"
        "    \\real $f\\n, 128+8*\\n($sp)\n"
        "    .endr\n"
        "    \\word $31, 384($sp)\n"
        ".endm\n"
        ".macro shim_show hook\n"
        "    addiu $sp, $sp, -400\n"
        "    shim_each sw, sdc1\n"
        "    move $16, $sp; move $4, $sp; addiu $2, $sp, -32; li $3, -8; and $sp, $2, $3\n"
        "    bal 1f; nop\n"
        "1:  .cpload $31\n"
        "    la $25, \\hook; jalr $25; nop; move $sp, $16\n"
        "    shim_each lw, ldc1\n"
        "    addiu $sp, $sp, 400\n"
        ".endm\n"
        ".pushsection .text\n"
        ".set push\n"
        ".set noreorder\n"
        ".balign 16\n"
        ".globl shim_enter\n"
        ".type shim_enter, %function\n"
        "shim_enter:\n"
        "    shim_show shim_before\n"
        "    jalr $25; nop\n"
        "    shim_show shim_after\n"
        "    jr $31; nop\n"
        ".set pop\n"
        ".popsection\n");
// clang-format on
