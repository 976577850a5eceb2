// Signals by name, and the ones that wake this process's loops.
#ifndef BASE_SIGNALS_H
#define BASE_SIGNALS_H

#include "base/arena.h"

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
// A loop polls signals_lifeline() (-1 if there is none) for no event and reports a hang-up.
void signals_set_lifeline(int descriptor);
int signals_lifeline(void);
void signals_lifeline_cut(void);

// Sends this process a fatal signal, with no handler and no core in the way.
void signals_raise(int number);

#endif
