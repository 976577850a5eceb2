// Waiting for programs: their output is captured, and their deadline and limits are kept.
#ifndef BASE_WAIT_H
#define BASE_WAIT_H

#include "base/command.h"
#include "base/text.h"

typedef struct {
    const Command *command;
    int output; // the reading end of their pipe; -1 if there is none, or it has ended
    double started, deadline, next_look;
    const char *excess;
    // The first and the last bytes of the output. The tail is a ring.
    Text head;
    char *tail;
    size_t half, total;
} Waiter;

bool child_has_ended(pid_t child); // without reaping it

// The clock starts here. It takes `output` over.
Waiter wait_begin(Arena *arena, const Command *command, int output);

// EXITED once the child has ended, in whatever way. It is left unreaped, so that its number still
// names its group when that is killed.
Ending wait_for_child(Waiter *waiter, pid_t child);

void wait_add_output(Waiter *waiter,
                     const char *text); // adds to the output, after what has come so far

// Call when the programs are dead, with outcome->ending set. Fills in the output and the seconds,
// and makes the ending OVER_LIMIT if they overstepped one between two looks.
void wait_end(Waiter *waiter, Outcome *outcome);

#endif
