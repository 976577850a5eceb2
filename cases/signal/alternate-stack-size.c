// An alternate stack of SIGSTKSZ bytes holds the kernel's signal frame and a small handler.
// NEEDS: boot/signal.c
// UNSUPPORTED: route=qemu-user || route=stand-in
// REASON: qemu builds its own signal frame, so a stack too small for the kernel's would pass
// RUN: %cc %s -o %t && %run %t
#include <bringup/signals.h>

static char alternate[256 * 1024];
static volatile size_t used;

static void on_signal(int number, siginfo_t *info, void *context)
{
    volatile char frame[2048];
    (void)info;
    (void)context;
    frame[0] = (char)number;
    used = (uintptr_t)alternate + sizeof alternate - (uintptr_t)frame;
}

// The need is measured on a roomy stack, because overrunning a small one may go unnoticed.
int main(void)
{
    stack_t stack = {.ss_sp = alternate, .ss_size = sizeof alternate};
    check_call(sigaltstack(&stack, NULL) == 0, "sigaltstack");
    handle_signal(SIGUSR1, on_signal, SA_ONSTACK);
    check_call(raise(SIGUSR1) == 0, "raise");

    check(used <= sizeof alternate, "the handler runs on the alternate stack");
    stack.ss_size = SIGSTKSZ;
    printf("%lu bytes are used, of %lu\n", (unsigned long)used, (unsigned long)stack.ss_size);
    check(used <= stack.ss_size, "the signal frame and the handler fit");
    check_call(sigaltstack(&stack, NULL) == 0, "sigaltstack accepts that size");
    return 0;
}
