// Most SIGPROF samples land in the function that does nine tenths of the work.
// NEEDS: signal/context-pc.c
// REQUIRES: hook=context_pc, hook=emit_entry_of
// RUN: %cc %s -o %t && %run %t
#include <bringup/context.h>
#include <bringup/emitter.h>
#include <bringup/signals.h>
#include <sys/time.h>

// At a true share of 90%, 40 samples give half or fewer less than once in a billion runs.
enum { SAMPLES = 40, LONGEST_FUNCTION = 256 };
static volatile sig_atomic_t samples, hot_samples;
static volatile unsigned sink;

static NOINLINE void hot(unsigned rounds)
{
    while (rounds--)
        sink += 3;
}

static NOINLINE void cold(unsigned rounds)
{
    while (rounds--)
        sink ^= 5;
}

// As with a symbol table, a sample belongs to the nearest function that starts below it.
static void on_sample(int number, siginfo_t *info, void *context)
{
    uintptr_t into_hot = context_pc(context) - emit_entry_of((any_function)hot);
    uintptr_t into_cold = context_pc(context) - emit_entry_of((any_function)cold);
    (void)number;
    (void)info;
    if (samples == SAMPLES)
        return;
    samples++;
    hot_samples += into_hot < LONGEST_FUNCTION && into_hot < into_cold;
}

int main(void)
{
    struct itimerval every_millisecond = {{0, 1000}, {0, 1000}};
    // Calls through these pointers reach the functions themselves, never a specialised copy.
    void (*volatile run_hot)(unsigned) = hot, (*volatile run_cold)(unsigned) = cold;
    handle_signal(SIGPROF, on_sample, SA_RESTART);
    check_call(setitimer(ITIMER_PROF, &every_millisecond, NULL) == 0, "setitimer");
    // The length varies so that the loop cannot keep step with the timer.
    for (unsigned length = 0; samples < SAMPLES; length = (length + 389) % 1000) {
        run_hot(9 * (1000 + length));
        run_cold(1000 + length);
    }
    printf("%d of %d samples are in the hot function\n", (int)hot_samples, SAMPLES);
    check(hot_samples > SAMPLES / 2, "most samples are in the hot function");
    return 0;
}
