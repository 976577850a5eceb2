// Starting programs, and running one to its end under a deadline.
#ifndef BASE_PROCESS_H
#define BASE_PROCESS_H

#include "base/command.h"
#include "base/descriptor.h"
#include "base/text.h"

#include <sys/types.h>

// Starts the program on three descriptors (-1: /dev/null). Returns -1, with errno set, if it
// could not be executed.
pid_t process_start(const Command *command, const int streams[3], Error *error);

// A new process group that no program leads, as none does under a shell. It lasts until the caller
// reaps the child of that number, which has ended already. -1 on an error.
pid_t process_make_group(Error *error);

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

#endif
