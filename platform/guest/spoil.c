// The library of the event `signal`: a handler for SIGWINCH that uses all that a handler may. The
// kernel's own frame has gaps, in which a value could survive. So the handler runs on an alternate
// stack, and fills what its frame would have taken of the thread's own.
#define _DEFAULT_SOURCE
#include <bringup/context.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

// A coroutine's stack may have little more room than a frame needs.
enum { FILLED = 8 << 10, STACK_SIZE = 128 << 10 };

// The signal comes again before the next instruction, and the thread then has that stack.
static void start_again(int number, ucontext_t *context)
{
    void *stack =
        mmap(NULL, STACK_SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (stack == MAP_FAILED)
        return;
    context->uc_stack = (stack_t){.ss_sp = stack, .ss_size = STACK_SIZE};
    sigaltstack(&context->uc_stack, NULL);
    raise(number);
}

static void spoil(int number, siginfo_t *info, void *context)
{
    const stack_t *other = &((ucontext_t *)context)->uc_stack;
    uintptr_t top = (context_sp(context) - context_red_zone()) & ~(sizeof top - 1);
    volatile double seed = number;
    double a = seed, b = a * seed, c = b * seed, d = c * seed, e = d * seed, f = e * seed;
    (void)info;
    if (!other->ss_size)
        start_again(number, context);
    else if (top - (uintptr_t)other->ss_sp > other->ss_size)
        for (uintptr_t at = top - FILLED; at < top; at += sizeof at)
            // NOLINTNEXTLINE(performance-no-int-to-ptr): it comes from a register.
            *(volatile uintptr_t *)at = UINTPTR_MAX / 255 * 0xa5;
    seed = a / f + b / e + c / d;
}

__attribute__((constructor)) static void await_signals(void)
{
    struct sigaction action = {.sa_flags = SA_RESTART | SA_SIGINFO | SA_ONSTACK};
    action.sa_sigaction = spoil;
    // A collector that stopped a thread in here would find it off its own stack.
    sigfillset(&action.sa_mask);
    sigdelset(&action.sa_mask, SIGSEGV);
    sigdelset(&action.sa_mask, SIGBUS);
    sigaction(SIGWINCH, &action, NULL);
}

__attribute__((destructor)) static void check_handler(void)
{
    struct sigaction action;
    const char *path = getenv("BRINGUP_NOTES");
    FILE *notes = NULL;
    if (path && sigaction(SIGWINCH, NULL, &action) == 0 && action.sa_sigaction != spoil)
        notes = fopen(path, "a");
    if (!notes)
        return;
    fputs("trouble the program has taken SIGWINCH for itself\n", notes);
    fclose(notes);
}
