// The log of a program's calls, as harness/agent/ptrace.c writes it, but made from ktrace's records.
#ifndef TRACER_CALLS_H
#define TRACER_CALLS_H

#include <signal.h>
#include <stdbool.h>
#include <stdio.h>

// Has the kernel write this process's records to `pipe_end` from now on.
void calls_start(int pipe_end);

// Returns when the traced process has ended. Faults are logged only if `with_faults` is set.
void calls_translate(int pipe_end, FILE *log, bool with_faults);

// Logs the delivery of a signal, if it is one of the faults.
void calls_log_fault(FILE *log, int signal, const siginfo_t *about);

#endif
