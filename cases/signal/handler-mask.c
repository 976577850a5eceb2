// A signal in a handler's sa_mask waits until that handler returns.
// NEEDS: boot/signal.c
// XFAIL: cpu=riscv64 && route=qemu-user
// EMULATOR-BUG: qemu=7
// REASON: the emulator's fault: qemu-riscv64 7.2 does not apply the sa_mask that it is given
// FAILS-WITH: failed: the masked signal waits for the handler
// RUN: %cc %s -o %t && %run %t
#include <bringup/signals.h>

static volatile sig_atomic_t arrived, arrived_early;

static void on_second(int number, siginfo_t *info, void *context)
{
    (void)number;
    (void)info;
    (void)context;
    arrived = 1;
}

static void on_first(int number)
{
    (void)number;
    raise(SIGUSR2);
    arrived_early = arrived;
}

int main(void)
{
    struct sigaction action;
    memset(&action, 0, sizeof action);
    action.sa_handler = on_first;
    sigemptyset(&action.sa_mask);
    sigaddset(&action.sa_mask, SIGUSR2);
    check_call(sigaction(SIGUSR1, &action, NULL) == 0, "sigaction");
    handle_signal(SIGUSR2, on_second, 0);
    raise(SIGUSR1);
    check(!arrived_early, "the masked signal waits for the handler");
    check(arrived, "it arrives afterwards");
    return 0;
}
