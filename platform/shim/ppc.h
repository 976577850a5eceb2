// 32-bit PowerPC, by the System V ABI. The place of r1 holds CR, which tells a variadic callee of reals.
#define SHIM_FRAME 400
#define SHIM_STACK_ALIGNMENT 16
#define SHIM_GENERAL                                                                               \
    {                                                                                              \
        SHIM_RANGE(14, 31), 0, SHIM_BIT(0) | SHIM_RANGE(3, 12), SHIM_RANGE(3, 4), SHIM_RANGE(3, 4) \
    }
#define SHIM_REAL                                                                                  \
    {                                                                                              \
        SHIM_RANGE(14, 31), 0, SHIM_RANGE(0, 13), SHIM_BIT(1), SHIM_BIT(1)                         \
    }
#define SHIM_GENERAL_NAMES                                                                         \
    {                                                                                              \
        "r", NULL                                                                                  \
    }
#define SHIM_REAL_PREFIX "f"
#define SHIM_FIRST_ARGUMENTS                                                                       \
    {                                                                                              \
        3, 4, 5, 6, 7, 8, 9, 10, -1                                                                \
    }
#define SHIM_RESULT 3
#define SHIM_WIDENED_BITS 32
#define SHIM_OPEN_ARGUMENT_BITS 0

static inline void shim_aim(struct shim_registers *registers, shim_function function)
{
    registers->general[12] = (uintptr_t)function;
}

// clang-format off
__asm__(".macro shim_show hook\n"
        "    addi 1, 1, -400\n"
        "    .irp n,0,3,4,5,6,7,8,9,10,11,12,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31\n"
        "    stw \\n, 4*\\n(1)\n"
        "    .endr\n"
        "    .irp n,0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31\n"
        "    stfd \\n, 128+8*\\n(1)\n"
        "    .endr\n"
        "    mflr 0; stw 0, 384(1); mfcr 0; stw 0, 4(1)\n"
        "    mr 31, 1; mr 3, 1; clrrwi 1, 1, 4; stwu 31, -128(1)\n"
        "    bl \\hook@local\n"
        "    mr 1, 31; lwz 0, 384(1); mtlr 0; lwz 0, 4(1); mtcr 0\n"
        "    .irp n,0,3,4,5,6,7,8,9,10,11,12,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31\n"
        "    lwz \\n, 4*\\n(1)\n"
        "    .endr\n"
        "    .irp n,0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31\n"
        "    lfd \\n, 128+8*\\n(1)\n"
        "    .endr\n"
        "    addi 1, 1, 400\n"
        ".endm\n"
        ".pushsection .text\n"
        ".balign 16\n"
        ".globl shim_enter\n"
        ".type shim_enter, %function\n"
        "shim_enter:\n"
        "    shim_show shim_before\n"
        "    mtctr 12; bctrl\n"
        "    shim_show shim_after\n"
        "    blr\n"
        ".popsection\n");
// clang-format on
