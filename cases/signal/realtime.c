// The highest real-time signal can be used to suspend threads, and two that are sent both arrive.
// NEEDS: boot/signal.c
// UNSUPPORTED: route=stand-in
// REASON: needs an AIX host: the kernel queues the signals
// XFAIL: route=qemu-user
// EMULATOR-BUG: qemu=7
// REASON: the emulator's fault: qemu has no signal of this machine's left for the highest ones
// FAILS-WITH: failed: (sigaction|sigqueue): Invalid argument
// RUN: %cc %s -o %t && %run %t
#include <bringup/signals.h>
#include <unistd.h>

static volatile sig_atomic_t total;

static void on_signal(int number, siginfo_t *info, void *context)
{
    (void)number;
    (void)context;
    total += info->si_value.sival_int;
}

int main(void)
{
#ifdef SIGRTMAX
    int number = SIGRTMAX;
#else
    int number = 0;
    unsupported("this system has no real-time signals");
#endif
    sigset_t held;
    sigemptyset(&held);
    sigaddset(&held, number);
    handle_signal(number, on_signal, 0);
    check_call(sigprocmask(SIG_BLOCK, &held, NULL) == 0, "sigprocmask");
    for (int i = 1; i <= 2; i++) {
        union sigval value = {.sival_int = i};
        check_call(sigqueue(getpid(), number, value) == 0, "sigqueue");
    }
    // Each call need deliver only one signal.
    for (int i = 1; i <= 2; i++)
        check_call(sigprocmask(SIG_UNBLOCK, &held, NULL) == 0, "sigprocmask");
    check_equal(total, 1 + 2, "both signals arrive, each with its value");
    return 0;
}
