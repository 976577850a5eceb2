// Running something that passes again under each of its lane's events, and narrowing a failure to
// the instruction after which the event must land.
#ifndef INTERRUPT_SEARCH_H
#define INTERRUPT_SEARCH_H

#include "judge/observation.h"
#include "suite/lane.h"

typedef struct {
    Fate fate;            // passed, failed or untold
    const char *reason;   // unless it passed
    const char *output;   // or NULL
    const char *landings; // the folder of its workspace
    double seconds;
    bool has_hung;
} Attempt;

typedef struct {
    const Lane *lane;
    // Runs it afresh on that lane, for at most `seconds`.
    Attempt (*attempt)(void *context, const Lane *lane, double seconds);
    void *context;
    double seconds;     // that it may take when it is not interrupted
    double usual;       // that it then took
    const char *ledger; // a folder in which to look for the origins of generated code; or NULL
} Quarry;

typedef struct {
    Watch watch;
    Explanation explanation; // with the hits, even if it is clean
    const char *output;      // of the failure; or NULL
} Interruption;

Interruption interrupt_search(Arena *arena, const Quarry *quarry);

#endif
