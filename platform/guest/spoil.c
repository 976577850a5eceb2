// The library of the event `signal`: a handler for SIGWINCH that uses all that a handler may. The
// kernel's own frame has gaps, in which a value could survive. So where the thread has an alternate
// stack, as the first one is given here, the handler runs on that and fills what the frame would take.
#include <bringup/context.h>
#include <signal.h>
#include <stddef.h>
#include <stdint.h>

enum { FILLED = 2048, STACK_SIZE = 1 << 17, FAR = 1 << 16 };

static void fill(volatile uintptr_t *words)
{
    for (size_t i = 0; i < FILLED / sizeof *words; i++)
        words[i] = UINTPTR_MAX / 255 * 0xa5;
}

static void spoil(int number, siginfo_t *info, void *context)
{
    volatile uintptr_t own[FILLED / sizeof(uintptr_t)], *free_stack = own;
    volatile double seed = number;
    double a = seed, b = a * seed, c = b * seed, d = c * seed, e = d * seed, f = e * seed;
    (void)info;
    (void)context;
#ifdef BRINGUP_CONTEXT_FILE
    uintptr_t top = (context_sp(context) - context_red_zone()) & ~(sizeof top - 1);
    if (top - (uintptr_t)own > FAR)
        // NOLINTNEXTLINE(performance-no-int-to-ptr): it comes from a register.
        free_stack = (volatile uintptr_t *)(top - FILLED);
#endif
    fill(free_stack);
    seed = a / f + b / e + c / d;
}

__attribute__((constructor)) static void await_signals(void)
{
    static char stack[STACK_SIZE];
    struct sigaction action = {.sa_flags = SA_RESTART | SA_SIGINFO | SA_ONSTACK};
    action.sa_sigaction = spoil;
    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
    sigaction(SIGWINCH, &action, NULL);
}
