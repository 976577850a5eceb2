// 64-bit RISC-V, by the LP64D ABI.
#define SHIM_FRAME 528
#define SHIM_STACK_ALIGNMENT 16
#define SHIM_GENERAL                                                                               \
    {                                                                                              \
        SHIM_RANGE(8, 9) | SHIM_RANGE(18, 27), 0,                                                  \
            SHIM_RANGE(5, 7) | SHIM_RANGE(10, 17) | SHIM_RANGE(28, 31), SHIM_RANGE(10, 11),        \
            SHIM_BIT(10)                                                                           \
    }
#define SHIM_REAL                                                                                  \
    {                                                                                              \
        SHIM_RANGE(8, 9) | SHIM_RANGE(18, 27), 0,                                                  \
            SHIM_RANGE(0, 7) | SHIM_RANGE(10, 17) | SHIM_RANGE(28, 31), SHIM_RANGE(10, 11),        \
            SHIM_BIT(10)                                                                           \
    }
#define SHIM_GENERAL_NAMES                                                                         \
    {                                                                                              \
        "x", NULL                                                                                  \
    }
#define SHIM_REAL_PREFIX "f"
#define SHIM_FIRST_ARGUMENTS                                                                       \
    {                                                                                              \
        10, 11, 12, 13, 14, 15, 16, 17, -1                                                         \
    }
#define SHIM_RESULT 10
#define SHIM_WIDENED_BITS 64
#define SHIM_OPEN_ARGUMENT_BITS 0
#define SHIM_WIDENS_UNSIGNED_BY_SIGN

static inline void shim_aim(struct shim_registers *registers, shim_function function)
{
    registers->general[6] = (uintptr_t)function;
}

// clang-format off
__asm__(".macro shim_each operation\n"
        "    .irp n,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31\n"
        "    \\operation x\\n, 8*\\n(sp)\n"
        "    .endr\n"
        "    .irp n,0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31\n"
        "    f\\operation f\\n, 256+8*\\n(sp)\n"
        "    .endr\n"
        "    \\operation ra, 512(sp)\n"
        ".endm\n"
        ".macro shim_show hook\n"
        "    addi sp, sp, -528\n"
        "    shim_each sd\n"
        "    mv s1, sp; mv a0, sp; andi sp, sp, -16; call \\hook; mv sp, s1\n"
        "    shim_each ld\n"
        "    addi sp, sp, 528\n"
        ".endm\n"
        ".pushsection .text\n"
        ".balign 16\n"
        ".globl shim_enter\n"
        ".type shim_enter, %function\n"
        "shim_enter:\n"
        "    shim_show shim_before\n"
        "    jalr t1\n"
        "    shim_show shim_after\n"
        "    ret\n"
        ".popsection\n");
// clang-format on
