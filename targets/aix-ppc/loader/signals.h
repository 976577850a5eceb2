// AIX's signal numbers, sets and handlers on top of Linux's.
#ifndef STAND_IN_SIGNALS_H
#define STAND_IN_SIGNALS_H

#include <signal.h>
#include <stdint.h>

struct aix_sigset {
    uint32_t words[2];
};

struct aix_stack {
    void *base;
    size_t size;
    int flags, padding[4];
};

// Both give 0 for 0, and -1 for a signal that the other system lacks.
int signal_to_host(int number);
int signal_to_aix(int number);

sigset_t signal_set_to_host(const struct aix_sigset *set);
struct aix_sigset signal_set_to_aix(const sigset_t *set);

// Returns Linux's error number.
int aix_pthread_sigmask(int how, const struct aix_sigset *set, struct aix_sigset *old);

// Catches faults, so that the PC of one that the program leaves alone can be noted.
void signals_start(void);

// Gives the calling thread a stack on which even a stack overflow can be noted.
void signals_start_thread(void);

#endif
