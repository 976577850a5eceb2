// Waiting for programs: their output is captured, and their deadline and limits are kept.
#ifndef BASE_VIGIL_H
#define BASE_VIGIL_H

#include "base/process.h"

typedef struct {
    const Command *command;
    int output; // the reading end of their pipe; -1 if there is none, or it has ended
    double started, deadline, next_look;
    const char *excess;
    // The first and the last bytes of the output. The tail is a ring.
    Text head;
    char *tail;
    size_t half, total;
} Vigil;

// The clock starts here. It takes `output` over.
Vigil vigil_begin(Arena *arena, const Command *command, int output);

// EXITED once the child has ended, in whatever way. It is left unreaped, so that its number still
// names its group when that is killed.
Ending vigil_await(Vigil *vigil, pid_t child);

void vigil_say(Vigil *vigil, const char *text); // adds to the output, after what has come so far

// Call when the programs are dead, with outcome->ending set. Fills in the output and the seconds,
// and makes the ending OVER_LIMIT if they overstepped one between two looks.
void vigil_end(Vigil *vigil, Outcome *outcome);

#endif
