// Signals by name, and the ones that wake this process's loops.
#ifndef BASE_SIGNALS_H
#define BASE_SIGNALS_H

#include "base/arena.h"

#include <poll.h>

const char *signal_name(Arena *arena, int number); // "SIGSEGV", or "signal 40"
int signal_number(const char *name);               // the reverse; 0 if unknown

// A descriptor to poll, readable after a child has ended or an interrupt has come. Call
// signals_drain() before looking for either. A forked process gets its own.
int signals_descriptor(void);
void signals_drain(void);

// From now on SIGINT, SIGTERM and SIGHUP only set the flag below, and SIGPIPE does nothing.
void signals_catch_interrupts(void);
int signals_interrupted(void); // the signal, or 0

// Counts the closing of `descriptor`'s other end as SIGHUP, so that a worker outlives no parent.
void signals_set_lifeline(int descriptor);

// As poll(), but it also wakes if the lifeline is cut.
int signals_poll(struct pollfd *watched, size_t count, int milliseconds);

// Sends this process a fatal signal, with no handler and no core in the way.
void signals_raise(int number);

#endif
