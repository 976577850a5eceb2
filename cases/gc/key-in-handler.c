// A signal handler finds the interrupted thread's value through a pthread key.
// NEEDS: gc/key-per-thread.c
// NEEDS: boot/signal.c
// RUN: %cc %s -o %t && %run %t
#include <bringup/signals.h>
#include <bringup/threads.h>

enum { THREADS = 3 };
static pthread_key_t key;
static sem_t ready, handled, finish;
static void *volatile found;

static void on_signal(int number, siginfo_t *info, void *context)
{
    (void)number;
    (void)info;
    (void)context;
    found = pthread_getspecific(key);
    sem_post(&handled);
}

static void *work(void *value)
{
    check_error(pthread_setspecific(key, value), "pthread_setspecific");
    sem_post(&ready);
    await(&finish);
    return NULL;
}

int main(void)
{
    pthread_t threads[THREADS];
    open_semaphore(&ready);
    open_semaphore(&handled);
    open_semaphore(&finish);
    check_error(pthread_key_create(&key, NULL), "pthread_key_create");
    handle_signal(SIGUSR1, on_signal, 0);
    for (int i = 0; i < THREADS; i++) {
        threads[i] = start_thread(work, &threads[i]);
        await(&ready);
    }
    for (int i = 0; i < THREADS; i++) {
        check_error(pthread_kill(threads[i], SIGUSR1), "pthread_kill");
        await(&handled);
        check(found == &threads[i], "the handler sees the signalled thread's value");
    }
    for (int i = 0; i < THREADS; i++)
        sem_post(&finish);
    for (int i = 0; i < THREADS; i++)
        join_thread(threads[i]);
    return 0;
}
