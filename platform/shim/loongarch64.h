// 64-bit LoongArch, by the LP64D ABI. r21 is the kernel's.
#define SHIM_FRAME 528
#define SHIM_STACK_ALIGNMENT 16
#define SHIM_GENERAL                                                                               \
    {                                                                                              \
        SHIM_RANGE(22, 31), 0, SHIM_RANGE(4, 20), SHIM_RANGE(4, 5), SHIM_BIT(4)                    \
    }
#define SHIM_REAL                                                                                  \
    {                                                                                              \
        SHIM_RANGE(24, 31), 0, SHIM_RANGE(0, 23), SHIM_RANGE(0, 1), SHIM_BIT(0)                    \
    }
#define SHIM_GENERAL_NAMES                                                                         \
    {                                                                                              \
        "r", NULL                                                                                  \
    }
#define SHIM_REAL_PREFIX "f"
#define SHIM_FIRST_ARGUMENTS                                                                       \
    {                                                                                              \
        4, 5, 6, 7, 8, 9, 10, 11, -1                                                               \
    }
#define SHIM_RESULT 4
#define SHIM_WIDENED_BITS 64
#define SHIM_OPEN_ARGUMENT_BITS 0
#define SHIM_WIDENS_UNSIGNED_BY_SIGN

static inline void shim_aim(struct shim_registers *registers, shim_function function)
{
    registers->general[12] = (uintptr_t)function;
}

// clang-format off
__asm__(".macro shim_each operation\n"
        "    .irp n,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,22,23,24,25,26,27,28,29,30,31\n"
        "    \\operation $r\\n, $sp, 8*\\n\n"
        "    .endr\n"
        "    .irp n,0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31\n"
        "    f\\operation $f\\n, $sp, 256+8*\\n\n"
        "    .endr\n"
        "    \\operation $ra, $sp, 512\n"
        ".endm\n"
        ".macro shim_show hook\n"
        "    addi.d $sp, $sp, -528\n"
        "    shim_each st.d\n"
        "    move $s0, $sp; move $a0, $sp; bstrins.d $sp, $zero, 3, 0; bl \\hook; move $sp, $s0\n"
        "    shim_each ld.d\n"
        "    addi.d $sp, $sp, 528\n"
        ".endm\n"
        ".pushsection .text\n"
        ".balign 16\n"
        ".globl shim_enter\n"
        ".type shim_enter, %function\n"
        "shim_enter:\n"
        "    shim_show shim_before\n"
        "    jirl $ra, $t0, 0\n"
        "    shim_show shim_after\n"
        "    jr $ra\n"
        ".popsection\n");
// clang-format on
