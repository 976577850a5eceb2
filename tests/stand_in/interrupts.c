// A timer interrupts a leaf function, whose locals lie below the stack pointer on AIX, then libc.
#include <assert.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/time.h>

enum { WORDS = 48, TICKS = 20 };
static volatile sig_atomic_t ticks;

static void tick(int number)
{
    ticks += number == SIGALRM;
}

__attribute__((noinline)) static int clobbered_words(void)
{
    volatile int words[WORDS];
    int clobbered = 0;
    for (int index = 0; index < WORDS; index++)
        words[index] = index + 1;
    while (ticks < TICKS)
        continue;
    for (int index = 0; index < WORDS; index++)
        clobbered += words[index] != index + 1;
    return clobbered;
}

int main(void)
{
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = tick}, NULL);
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 2000}, {0, 2000}}, NULL);
    printf("%d words clobbered\n", clobbered_words());
    while (ticks < 4 * TICKS) {
        char text[32];
        snprintf(text, sizeof text, "%d.5", 12);
        assert(strtod(text, NULL) == 12.5);
    }
    return 0;
}
