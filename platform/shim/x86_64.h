// x86-64, by the System V ABI. That leaves narrow arguments open, but clang relies on 32 bits.
#define SHIM_FRAME 520
#define SHIM_STACK_ALIGNMENT 16
#define SHIM_GENERAL                                                                               \
    {                                                                                              \
        SHIM_BIT(3) | SHIM_BIT(5) | SHIM_RANGE(12, 15), 0, SHIM_RANGE(0, 2) | SHIM_RANGE(6, 11),   \
            SHIM_BIT(0) | SHIM_BIT(2), SHIM_BIT(0)                                                 \
    }
#define SHIM_REAL                                                                                  \
    {                                                                                              \
        0, 0, SHIM_RANGE(0, 15), SHIM_RANGE(0, 1), SHIM_BIT(0)                                     \
    }
#define SHIM_GENERAL_NAMES                                                                         \
    {                                                                                              \
        "rax", "rcx", "rdx", "rbx", "rsp", "rbp", "rsi", "rdi", "r8", "r9", "r10", "r11", "r12",   \
            "r13", "r14", "r15"                                                                    \
    }
#define SHIM_REAL_PREFIX "xmm"
#define SHIM_FIRST_ARGUMENTS                                                                       \
    {                                                                                              \
        7, 6, 2, 1, 8, 9, -1                                                                       \
    }
#define SHIM_RESULT 0
#define SHIM_WIDENED_BITS 0
#define SHIM_OPEN_ARGUMENT_BITS 32

static inline void shim_aim(struct shim_registers *registers, shim_function function)
{
    registers->general[11] = (uintptr_t)function;
}

// clang-format off
__asm__(".macro shim_show hook\n"
        "    lea -512(%rsp), %rsp\n"
        "    .set .Lshim_at, 0\n"
        "    .irp r,rax,rcx,rdx,rbx,rsp,rbp,rsi,rdi,r8,r9,r10,r11,r12,r13,r14,r15\n"
        "    mov %\\r, .Lshim_at(%rsp); .set .Lshim_at, .Lshim_at + 8\n"
        "    .endr\n"
        "    .irp n,0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15\n"
        "    movq %xmm\\n, 256+8*\\n(%rsp)\n"
        "    .endr\n"
        "    mov %rsp, %rbx; mov %rsp, %rdi; and $-16, %rsp; call \\hook; mov %rbx, %rsp\n"
        "    .set .Lshim_at, 0\n"
        "    .irp r,rax,rcx,rdx,rbx,rsp,rbp,rsi,rdi,r8,r9,r10,r11,r12,r13,r14,r15\n"
        "    mov .Lshim_at(%rsp), %\\r; .set .Lshim_at, .Lshim_at + 8\n"
        "    .endr\n"
        "    .irp n,0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15\n"
        "    movq 256+8*\\n(%rsp), %xmm\\n\n"
        "    .endr\n"
        "    lea 512(%rsp), %rsp\n"
        ".endm\n"
        ".pushsection .text\n"
        ".balign 16\n"
        ".globl shim_enter\n"
        ".type shim_enter, %function\n"
        "shim_enter:\n"
        "    shim_show shim_before\n"
        "    lea 8(%rsp), %rsp; call *%r11; lea -8(%rsp), %rsp\n"
        "    shim_show shim_after\n"
        "    ret\n"
        ".popsection\n");
// clang-format on
