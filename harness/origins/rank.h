// Where to look first for a program that fails: the places in the runtime that it used, and that
// the most similar programs which pass did not.
#ifndef ORIGINS_RANK_H
#define ORIGINS_RANK_H

#include "origins/ledger.h"
#include "results/result.h"

typedef struct {
    const Turn **items;
    size_t count;
} Turns;

typedef struct {
    Turns own;       // the program itself, as often as it ran and failed; once at least
    Turns related;   // other programs that seem to have the same fault
    Turns passed;    // programs like it
    Turns strangers; // any others that pass
    // It ended in a crash or an error, so much of what the runtime ran was its way of dealing with that.
    bool was_cut_short;
} Contrast;

// Gives the explanation its origins, and the program's generated code.
void rank_origins(Ledger *ledger, const Contrast *contrast, Explanation *explanation);

#endif
