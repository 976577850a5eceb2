// 32-bit x86. Arguments are on the stack, and the x87 is left alone.
#define SHIM_FRAME 388
#ifdef __linux__
#define SHIM_STACK_ALIGNMENT 16
#else
#define SHIM_STACK_ALIGNMENT 4
#endif
#define SHIM_GENERAL                                                                               \
    {                                                                                              \
        SHIM_BIT(3) | SHIM_RANGE(5, 7), 0, SHIM_RANGE(0, 2), SHIM_BIT(0) | SHIM_BIT(2),            \
            SHIM_BIT(0) | SHIM_BIT(2)                                                              \
    }
#define SHIM_REAL                                                                                  \
    {                                                                                              \
        0, 0, 0, 0, 0                                                                              \
    }
#define SHIM_GENERAL_NAMES                                                                         \
    {                                                                                              \
        "eax", "ecx", "edx", "ebx", "esp", "ebp", "esi", "edi"                                     \
    }
#define SHIM_REAL_PREFIX "st"
#define SHIM_FIRST_ARGUMENTS                                                                       \
    {                                                                                              \
        -1                                                                                         \
    }
#define SHIM_RESULT 0
#define SHIM_WIDENED_BITS 0
#define SHIM_OPEN_ARGUMENT_BITS 0
#define SHIM_CALLEE_MAY_POP

static inline void shim_aim(struct shim_registers *registers, shim_function function)
{
    registers->general[1] = (uintptr_t)function;
}

// clang-format off
__asm__(".macro shim_show hook\n"
        "    lea -384(%esp), %esp\n"
        "    .set .Lshim_at, 0\n"
        "    .irp r,eax,ecx,edx,ebx,esp,ebp,esi,edi\n"
        "    mov %\\r, .Lshim_at(%esp); .set .Lshim_at, .Lshim_at + 4\n"
        "    .endr\n"
        "    mov %esp, %ebx; and $-16, %esp; sub $12, %esp; push %ebx; call \\hook; mov %ebx, %esp\n"
        "    .set .Lshim_at, 0\n"
        "    .irp r,eax,ecx,edx,ebx,esp,ebp,esi,edi\n"
        "    mov .Lshim_at(%esp), %\\r; .set .Lshim_at, .Lshim_at + 4\n"
        "    .endr\n"
        "    lea 384(%esp), %esp\n"
        ".endm\n"
        ".pushsection .text\n"
        ".balign 16\n"
        ".globl shim_enter\n"
        ".type shim_enter, %function\n"
        "shim_enter:\n"
        "    shim_show shim_before\n"
        "    lea 4(%esp), %esp; call *%ecx; lea -4(%esp), %esp\n"
        "    shim_show shim_after\n"
        "    ret\n"
        ".popsection\n");
// clang-format on
