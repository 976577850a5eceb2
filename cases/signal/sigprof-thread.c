// SIGPROF goes to the thread that is using the CPU, and not to the main thread while that waits.
// NEEDS: gc/key-in-handler.c
// UNSUPPORTED: route=stand-in
// REASON: needs an AIX host: the kernel chooses the thread
// RUN: %cc %s -o %t && %run %t
#include <bringup/atomics.h>
#include <bringup/signals.h>
#include <bringup/threads.h>
#include <sys/time.h>

#ifdef HAS_STDATOMIC
enum { SAMPLES = 10 };
static pthread_key_t is_worker;
static atomic_int samples, worker_samples;

static void on_sample(int number, siginfo_t *info, void *context)
{
    (void)number;
    (void)info;
    (void)context;
    if (samples++ < SAMPLES && pthread_getspecific(is_worker))
        worker_samples++;
}

static void *work(void *unused)
{
    struct itimerval every_millisecond = {{0, 1000}, {0, 1000}}, never = {{0, 0}, {0, 0}};
    check_error(pthread_setspecific(is_worker, &is_worker), "pthread_setspecific");
    check_call(setitimer(ITIMER_PROF, &every_millisecond, NULL) == 0, "setitimer");
    while (samples < SAMPLES)
        continue;
    check_call(setitimer(ITIMER_PROF, &never, NULL) == 0, "setitimer");
    return unused;
}

int main(void)
{
    check_error(pthread_key_create(&is_worker, NULL), "pthread_key_create");
    handle_signal(SIGPROF, on_sample, SA_RESTART);
    join_thread(start_thread(work, NULL));
    printf("%d of %d samples are in the busy thread\n", (int)worker_samples, SAMPLES);
    check(worker_samples >= SAMPLES / 2, "the samples go to the busy thread");
    return 0;
}
#endif
