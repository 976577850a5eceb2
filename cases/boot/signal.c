// A handler runs for each raised signal, learns its number, and returns to the program.
// NEEDS: boot/output.c
// RUN: %cc %s -o %t && %run %t
#include <bringup/signals.h>

static volatile sig_atomic_t calls, reported;

static void on_signal(int number, siginfo_t *info, void *context)
{
    calls++;
    reported = context && info->si_signo == number ? number : 0;
}

int main(void)
{
    handle_signal(SIGUSR1, on_signal, 0);
    for (int i = 1; i <= 2; i++) {
        check_call(raise(SIGUSR1) == 0, "raise");
        check_equal(calls, i, "the handler runs once for each signal");
        check_equal(reported, SIGUSR1, "the handler gets the number, a siginfo_t and a context");
    }
    return 0;
}
