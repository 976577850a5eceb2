// 64-bit PowerPC, by either ELF ABI. The place of r1 holds CR.
#define SHIM_FRAME 528
#define SHIM_STACK_ALIGNMENT 16
#define SHIM_GENERAL                                                                               \
    {                                                                                              \
        SHIM_RANGE(14, 31), 0, SHIM_BIT(0) | SHIM_RANGE(3, 12), SHIM_RANGE(3, 4), SHIM_BIT(3)      \
    }
#define SHIM_REAL                                                                                  \
    {                                                                                              \
        SHIM_RANGE(14, 31), 0, SHIM_RANGE(0, 13), SHIM_RANGE(1, 8), SHIM_BIT(1)                    \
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
#define SHIM_WIDENED_BITS 64
#define SHIM_OPEN_ARGUMENT_BITS 0
#if _CALL_ELF == 2
#define SHIM_TOC_SLOT 24
#define SHIM_ENTRY "shim_enter:\n"
#else
#define SHIM_TOC_SLOT 40
#define SHIM_ENTRY                                                                                 \
    ".pushsection .opd, \"aw\"\n.balign 8\nshim_enter: .quad .Lshim_code, .TOC.@tocbase, "         \
    "0\n.popsection\n.Lshim_code:\n"
#endif

static inline void shim_aim(struct shim_registers *registers, shim_function function)
{
#if _CALL_ELF == 2
    // A function that is called through a pointer must find its own TOC, from r12.
    registers->general[12] = (uintptr_t)function;
    registers->general[2] = 0xdeadbeef70c0;
#else
    const uintptr_t *descriptor = (const uintptr_t *)(uintptr_t)function;
    registers->general[12] = descriptor[0];
    registers->general[2] = descriptor[1];
    registers->general[11] = descriptor[2];
#endif
}

// clang-format off
__asm__(".macro shim_show hook\n"
        "    addi 1, 1, -528\n"
        "    .irp n,0,2,3,4,5,6,7,8,9,10,11,12,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31\n"
        "    std \\n, 8*\\n(1)\n"
        "    .endr\n"
        "    .irp n,0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31\n"
        "    stfd \\n, 256+8*\\n(1)\n"
        "    .endr\n"
        "    mflr 0; std 0, 512(1); mfcr 0; std 0, 8(1)\n"
        "    mr 31, 1; mr 3, 1; clrrdi 1, 1, 4; stdu 31, -128(1)\n"
        "    bcl 20, 31, 1f\n"
        "1:  mflr 2; addis 2, 2, .TOC.-1b@ha; addi 2, 2, .TOC.-1b@l\n"
        "    bl \\hook; nop\n"
        "    mr 1, 31; ld 0, 512(1); mtlr 0; ld 0, 8(1); mtcr 0\n"
        "    .irp n,0,2,3,4,5,6,7,8,9,10,11,12,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31\n"
        "    ld \\n, 8*\\n(1)\n"
        "    .endr\n"
        "    .irp n,0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31\n"
        "    lfd \\n, 256+8*\\n(1)\n"
        "    .endr\n"
        "    addi 1, 1, 528\n"
        ".endm\n"
        ".pushsection .text\n"
        ".balign 16\n"
        ".globl shim_enter\n"
        ".type shim_enter, %function\n"
        SHIM_ENTRY
        "    shim_show shim_before\n"
        "    mtctr 12; bctrl\n"
        "    shim_show shim_after\n"
        "    blr\n"
        ".popsection\n");
// clang-format on
