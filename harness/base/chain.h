// Running simple shell commands without starting a shell, with the meaning that
// `bash -o pipefail` gives them. A chain is words and quotes, joined by `|` and `&&`, with `2>&1`.
#ifndef BASE_CHAIN_H
#define BASE_CHAIN_H

#include "base/process.h"
#include "base/wait.h"

typedef struct {
    Strings argv;
    const char *program;
    bool joins_errors; // 2>&1
    bool piped;        // into the next stage; otherwise that one runs if this pipeline succeeds
    pid_t process;     // while it runs
} Stage;

typedef struct {
    Stage *stages;
    size_t count;
} Chain;

// False if it takes a shell, or if a program's bare name is not found along `search`.
bool chain_parse(Arena *arena, const char *command, const char *search, Chain *chain);

// Stands where the shell would: its chains share a process group, an output and a deadline.
typedef struct {
    Arena *arena;
    Command command;
    Waiter waiter;
    int output;
    Outcome outcome;
} ChainRunner;

// All of `command` counts but its argv. If this succeeds, call chain_end().
bool chain_begin(Arena *arena, const Command *command, ChainRunner *runner, Error *error);

// False if a program could not be started at all. How it ended is in runner->outcome.
bool chain_run(ChainRunner *runner, Chain *chain, Error *error);

// Kills the process group, and gives the last chain's outcome with the output of them all.
void chain_end(ChainRunner *runner, Outcome *outcome);

#endif
