// 32-bit ARM, by the AAPCS, with hard or soft floating point. The shim itself is in ARM state.
#define SHIM_FRAME 400
#define SHIM_STACK_ALIGNMENT 8
#define SHIM_GENERAL                                                                               \
    {                                                                                              \
        SHIM_RANGE(4, 11), 0, SHIM_RANGE(0, 3) | SHIM_BIT(12), SHIM_RANGE(0, 1), SHIM_RANGE(0, 1)  \
    }
#ifdef __ARM_PCS_VFP
#define SHIM_REAL                                                                                  \
    {                                                                                              \
        SHIM_RANGE(8, 15), 0, SHIM_RANGE(0, 7), SHIM_RANGE(0, 3), SHIM_BIT(0)                      \
    }
#define SHIM_REALS(operation) "    add r0, sp, #128; " operation " r0, {d0-d15}\n"
#else
#define SHIM_REAL                                                                                  \
    {                                                                                              \
        0, 0, 0, 0, 0                                                                              \
    }
#define SHIM_REALS(operation) ""
#endif
#ifdef __thumb__
#define SHIM_FORMER_STATE ".thumb\n"
#else
#define SHIM_FORMER_STATE ""
#endif
#define SHIM_GENERAL_NAMES                                                                         \
    {                                                                                              \
        "r", NULL                                                                                  \
    }
#define SHIM_REAL_PREFIX "d"
#define SHIM_SINGLES 2
#define SHIM_FIRST_ARGUMENTS                                                                       \
    {                                                                                              \
        0, 1, 2, 3, -1                                                                             \
    }
#define SHIM_RESULT 0
#define SHIM_WIDENED_BITS 32
#define SHIM_OPEN_ARGUMENT_BITS 0

static inline void shim_aim(struct shim_registers *registers, shim_function function)
{
    registers->general[12] = (uintptr_t)function;
}

// clang-format off
__asm__(".macro shim_show hook\n"
        "    sub sp, sp, #400; stm sp, {r0-r12}; str lr, [sp, #384]\n"
        SHIM_REALS("vstm")
        "    mov r4, sp; mov r0, sp; bic r1, r0, #7; mov sp, r1; bl \\hook; mov sp, r4\n"
        SHIM_REALS("vldm")
        "    ldm sp, {r0-r12}; ldr lr, [sp, #384]; add sp, sp, #400\n"
        ".endm\n"
        ".pushsection .text\n"
        ".syntax unified\n"
        ".arm\n"
        ".balign 16\n"
        ".globl shim_enter\n"
        ".type shim_enter, %function\n"
        "shim_enter:\n"
        "    shim_show shim_before\n"
        "    blx r12\n"
        "    shim_show shim_after\n"
        "    bx lr\n"
        SHIM_FORMER_STATE
        ".popsection\n");
// clang-format on
