// The library of the event `signal`: a handler for SIGWINCH that uses all that a handler may. The
// kernel puts its frame just below the red zone, and this fills the stack below that, and takes
// many registers of both banks.
#include <signal.h>
#include <stddef.h>
#include <stdint.h>

enum { FILLED_WORDS = 256 };

static void spoil(int number)
{
    volatile uintptr_t stack[FILLED_WORDS];
    volatile double seed = number;
    double a = seed, b = a * seed, c = b * seed, d = c * seed, e = d * seed, f = e * seed;
    for (size_t i = 0; i < FILLED_WORDS; i++)
        stack[i] = UINTPTR_MAX / 255 * 0xa5;
    seed = a / f + b / e + c / d + (double)stack[number];
}

__attribute__((constructor)) static void await_signals(void)
{
    struct sigaction action = {.sa_flags = SA_RESTART};
    action.sa_handler = spoil;
    sigaction(SIGWINCH, &action, NULL);
}
