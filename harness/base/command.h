// A program to start, and how it ended.
#ifndef BASE_COMMAND_H
#define BASE_COMMAND_H

#include "base/limits.h"

#include <stdbool.h>
#include <sys/types.h>

typedef struct {
    const char *const *argv;        // argv[0] is looked for on the PATH of `environment`
    const char *program;            // where that was found, if it has been; or NULL
    const char *const *environment; // NULL: this process's own
    const char *folder;             // NULL: this process's own
    // Stay in the caller's process group, with its signal settings and limits. Otherwise the
    // program leads a new session, starts with default signals, and dumps no core.
    bool attached;
    pid_t group;   // from process_make_group(), to join in place of a new session; or 0
    Limits limits; // it is killed once it is seen to be past one

    // For process_run() alone:
    double seconds;     // the deadline; 0 only if the caller's own deadline covers this process
    bool share_streams; // use the caller's three streams; otherwise no input, and captured output
    bool drop_errors;   // capture standard output alone
    size_t keep_limit;  // bytes of output kept, half from each end; 0: 64 MiB
    const char *call_off_file; // it is killed, as INTERRUPTED, once this exists; or NULL
    const char *credit_file;   // a file of time that does not count (see time_credit.h); or NULL
} Command;

typedef enum { EXITED, SIGNALLED, TIMED_OUT, OVER_LIMIT, INTERRUPTED } Ending;

typedef struct {
    Ending ending;
    int code;                   // the exit status or the signal
    const char *foreign_signal; // a host's name for a signal that this machine lacks; or NULL
    const char *output;
    size_t output_size;
    const char *excess; // for OVER_LIMIT: which
    double seconds;
} Outcome;

#endif
