// Installing signal handlers, for cases that are about something else.
#ifndef BRINGUP_SIGNALS_H
#define BRINGUP_SIGNALS_H

#include <bringup/case.h>
#include <signal.h>

typedef void (*signal_handler)(int number, siginfo_t *info, void *context);

// SA_SIGINFO is added to the flags. Other signals are held back while the handler runs.
static inline void handle_signal(int number, signal_handler handler, int flags)
{
    struct sigaction action;
    memset(&action, 0, sizeof action);
    action.sa_sigaction = handler;
    action.sa_flags = SA_SIGINFO | flags;
    sigfillset(&action.sa_mask);
    check_call(sigaction(number, &action, NULL) == 0, "sigaction");
}

// Systems differ in which of the two signals a bad access raises.
static inline void handle_faults(signal_handler handler, int flags)
{
    handle_signal(SIGSEGV, handler, flags);
    handle_signal(SIGBUS, handler, flags);
}

#endif
