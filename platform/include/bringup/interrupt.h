// How a program lets `--interrupt` ask for collections. While it runs under an event that
// `collects`, this descriptor is a socket to bringup. One thread writes the line "ready" to it, reads
// a byte, stops the other threads and collects, and starts again. That thread is never interrupted.
//
// Any thread may also write "skip START END", with addresses in hex, for generated code that has not
// run yet and is not under test; and "done", when there can be no more collections.
#ifndef BRINGUP_INTERRUPT_H
#define BRINGUP_INTERRUPT_H

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <semaphore.h>
#include <string.h>
#include <unistd.h>

enum { INTERRUPT_DESCRIPTOR = 500 };

struct provoker {
    void (*prepare)(void), (*collect)(void);
    sem_t is_ready;
};

static inline int interrupt_say(const char *line)
{
    return write(INTERRUPT_DESCRIPTOR, line, strlen(line)) > 0;
}

static inline void *interrupt_serve(void *argument)
{
    struct provoker *provoker = argument;
    char request;
    if (provoker->prepare)
        provoker->prepare();
    interrupt_say("ready\n");
    sem_post(&provoker->is_ready);
    for (ssize_t got;
         (got = read(INTERRUPT_DESCRIPTOR, &request, 1)) > 0 || (got && errno == EINTR);)
        if (got > 0) {
            provoker->collect();
            interrupt_say("ready\n");
        }
    return NULL;
}

// Starts that thread, if collections are wanted, and says whether they are. `prepare` may be NULL.
static inline int collect_on_demand(void (*prepare)(void), void (*collect)(void))
{
    static struct provoker provoker;
    pthread_t thread;
    if (fcntl(INTERRUPT_DESCRIPTOR, F_GETFD) < 0)
        return 0;
    provoker.prepare = prepare;
    provoker.collect = collect;
    sem_init(&provoker.is_ready, 0, 0);
    if (pthread_create(&thread, NULL, interrupt_serve, &provoker) != 0)
        return 0;
    while (sem_wait(&provoker.is_ready) != 0)
        continue;
    return 1;
}

#endif
