// Calls between AIX's ABI and Linux's. bridge.h has the contracts.
        .machine altivec
        .text

        .macro  function name
        .globl  \name
        .type   \name, @function
\name:
        .endm

// r2 holds the Linux function. The caller restores its own TOC, as after any call to libc on AIX.
        .macro  call_linux
        mflr    %r0
        stw     %r0, 8(%r1)
        stwu    %r1, -16(%r1)
        mtctr   %r2
        mfvrsave %r2
        bctrl
        .endm

        .macro  return_to_aix
        addi    %r1, %r1, 16
        lwz     %r0, 8(%r1)
        mtlr    %r0
        blr
        .endm

// The caller's frame has room for r3-r10 just below the arguments that it passed on the stack.
function enter_variadic
        .irp    number, 3, 4, 5, 6, 7, 8, 9, 10
        stw     \number, 12 + 4 * \number(%r1)
        .endr
        addi    %r3, %r1, 24
function enter_plain
        call_linux
        return_to_aix

function enter_status
        call_linux
        bl      error_to_aix
        return_to_aix

function park_thread_pointer
        mtvrsave %r2
        blr

function callback_entries
        .set    slot, 0
        .rept   512
        li      %r6, 4 * slot
        b       1f
        .set    slot, slot + 1
        .endr
1:      addis   %r6, %r6, callback_slots@ha
        lwz     %r6, callback_slots@l(%r6)
// The frame holds AIX's linkage area (24 bytes) and parameter area (32).
function call_aix
        mflr    %r0
        stw     %r0, 4(%r1)
        stwu    %r1, -64(%r1)
        mtvrsave %r2
        lwz     %r0, 0(%r6)
        lwz     %r2, 4(%r6)
        lwz     %r11, 8(%r6)
        mtctr   %r0
        bctrl
        mfvrsave %r2
        addi    %r1, %r1, 64
        lwz     %r0, 4(%r1)
        mtlr    %r0
        blr

// A signal may interrupt either side, so r2 is unknown. The return from the signal restores it.
function enter_signal
        mfvrsave %r2
        b       deliver_signal

// A jmp_buf: the mask (three words, see jump.c), LR, SP, CR, r13-r31, then f14-f31.
        .macro  each_saved_float instruction
        .irp    number, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31
        \instruction \number, 104 + 8 * (\number - 14)(%r3)
        .endr
        .endm

function enter_setjmp
        mflr    %r0
        stw     %r0, 12(%r3)
        stw     %r1, 16(%r3)
        mfcr    %r0
        stw     %r0, 20(%r3)
        stmw    %r13, 24(%r3)
        // Later calls from the same frame overwrite the TOC save slot, but with the same value.
        each_saved_float stfd
        b       enter_plain

function restore_registers
        lwz     %r0, 12(%r3)
        mtlr    %r0
        lwz     %r0, 20(%r3)
        mtcr    %r0
        lmw     %r13, 24(%r3)
        each_saved_float lfd
        lwz     %r1, 16(%r3)
        mr      %r3, %r4
        blr

        .section .rodata
        .globl  aix_only_names
aix_only_names:
        .incbin "aix-only.words"
        .byte   0

        .section .note.GNU-stack, "", @progbits
