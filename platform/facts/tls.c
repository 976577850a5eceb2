// UNSUPPORTED: route=build-only
// RUN: %cc %s -o %t && %run %t
// RUN: %cc %s -DKEYWORD -o %t && %run %t || echo fact thread-keyword no
#include "fact.h"

#include <pthread.h>

#ifdef KEYWORD
static __thread void *slot;
#define GET() slot
#define SET(value) (slot = (value))
#define NAME "thread-keyword"
#else
#define GET() pthread_getspecific(key)
#define SET(value) pthread_setspecific(key, value)
#define NAME "thread-keys"
#endif

static pthread_key_t key;
static void *volatile in_handler;

static void on_signal(int number)
{
    (void)number;
    in_handler = GET(); // NOLINT(bugprone-signal-handler): whether this works is the question
}

static void *in_thread(void *value)
{
    void *inherited = GET();
    SET(value);
    pthread_kill(pthread_self(), SIGUSR1);
    return !inherited && in_handler == value ? value : NULL;
}

int main(void)
{
    char ours, theirs;
    pthread_t thread;
    void *result = NULL;
    signal(SIGUSR1, on_signal);
    if (pthread_key_create(&key, NULL) == 0) {
        SET(&ours);
        if (pthread_create(&thread, NULL, in_thread, &theirs) == 0)
            pthread_join(thread, &result);
    }
    fact_flag(NAME, result == &theirs && GET() == &ours);
    SET(NULL);
    return 0;
}
