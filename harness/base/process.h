// Starting programs, and running one to its end under a deadline.
#ifndef BASE_PROCESS_H
#define BASE_PROCESS_H

#include "base/error.h"
#include "base/limits.h"
#include "base/text.h"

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
} Command;

typedef enum { EXITED, SIGNALLED, TIMED_OUT, OVER_LIMIT, INTERRUPTED } Ending;

typedef struct {
    Ending ending;
    int code; // the exit status or the signal
    const char *output;
    size_t output_size;
    const char *excess; // for OVER_LIMIT: which
    double seconds;
} Outcome;

// Starts the program on three descriptors (-1: /dev/null). Returns -1, with errno set, if it
// could not be executed.
pid_t process_start(const Command *command, const int streams[3], Error *error);

// A new process group that no program leads, as none does under a shell. It lasts until the caller
// reaps the child of that number, which has ended already. -1 on an error.
pid_t process_make_group(Error *error);

bool process_has_ended(pid_t child); // without reaping it

// Waits for a child that has been told to go, and kills it if it has not after `seconds`.
void process_reap(pid_t child, double seconds);

// False only if the program could not be started. Unless it is attached, its process group is
// dead on return; a straggler that holds the output pipe open does not delay that.
bool process_run(Arena *arena, const Command *command, Outcome *outcome, Error *error);

// The standard output of a program that exits 0 within `seconds`; else NULL.
const char *process_output(Arena *arena, const char *const *argv, double seconds);

// Runs a step that has to succeed. If it does not, the error ends with the last of its output.
bool process_check(Arena *arena, const Command *command, Error *error);

bool outcome_succeeded(const Outcome *outcome);
const char *outcome_describe(Arena *arena, const Outcome *outcome); // "exit status 1", "SIGBUS"

// `environment` (NULL: this process's own) with each NAME=VALUE of `settings` put in.
Strings environment_with(Arena *arena, const char *const *environment, const char *const *settings);
const char *environment_get(const char *const *environment, const char *name);

bool open_pipe(int ends[2], Error *error); // both ends close on exec
void close_descriptor(int *descriptor);    // and sets it to -1; does nothing if it is -1

#endif
