// What differs between kernels in how they report a signal. It is data: keys of target.ini, all of
// which default to what Linux does. Evidence always has Linux's numbers.
#ifndef EVIDENCE_KERNEL_H
#define EVIDENCE_KERNEL_H

#include "evidence/evidence.h"

// By `signals`. NULL if the target does not list its signals, or has no such one.
const char *kernel_signal_name(const Evidence *evidence, long number);

// A set with bit N-1 for the target's signal N, as a set of this machine's signals.
uint64_t kernel_signal_set(const Evidence *evidence, uint64_t set);

// By `signal-codes`, whose words are CODE=CODE, or SIGNAL:CODE=CODE for one signal alone.
int kernel_signal_code(const Evidence *evidence, const char *signal, int code);

// By `traps-without-address`: whether si_addr means anything after the trap of that number.
bool kernel_gives_address(const Evidence *evidence, long trap);

// The value in the word NAME=VALUE of `core-notes`; -1 if there is none.
long kernel_core_number(const Evidence *evidence, const char *name);

#endif
