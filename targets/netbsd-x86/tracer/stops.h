// Asking NetBSD's ptrace about a stopped program. All that differs between releases is in stops.c.
#ifndef TRACER_STOPS_H
#define TRACER_STOPS_H

#include "recorder.h"

#include <signal.h>
#include <sys/ptrace.h>

// Before NetBSD 8, neither a tracer nor the traced program's handler is given a signal's siginfo.
#ifdef PT_GET_SIGINFO
enum { PTRACE_HAS_SIGINFO = true };
#else
enum { PTRACE_HAS_SIGINFO = false };
#endif

typedef enum { STOP_SIGNAL, STOP_EXEC, STOP_EXIT, STOP_SYSTEM_CALL } StopKind;

typedef struct {
    StopKind kind;
    long thread;  // that got the signal; 0 if that is not known
    bool is_trap; // an instruction raised the signal
    siginfo_t about;
} Stop;

Stop stop_examine(Tracee *tracee, int signal);

// False if the signal has no handler, or the thread that got it has it masked.
bool stop_reaches_handler(Tracee *tracee, const Stop *stop, int signal);

bool stop_is_exiting(const Tracee *tracee);

// Whether the process is to stop when it starts another program. Its children inherit that.
void stop_at_exec(pid_t process, int is_wanted);

// Delivers `signal`, unless that is 0. With `watch_exit`, the program stops again before it exits,
// if the release can do that.
void stop_resume(const Tracee *tracee, int signal, bool watch_exit);

// For Tracee.threads. Where the release tells the threads' signal masks, it notes those too.
int stop_list_threads(void *tracee, long threads[MOST_THREADS]);

#endif
