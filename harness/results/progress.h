// How far a runtime got before it died as it started. A step is something that it did for the first
// time, as a verb and a name: "compiled Program:Main ()".
#ifndef RESULTS_PROGRESS_H
#define RESULTS_PROGRESS_H

#include "base/json.h"

typedef struct {
    size_t steps; // 0 if it is not known, and then the rest are NULL
    const char *last;
    const char *summary; // how many steps had each verb: "3 compiled, 1 finished"
    const char *trail;   // a digest of each step, in order
    // With no steps: it was watched, and died before its first; or it died after start-up.
    bool is_before_all, is_after_start;
} Progress;

// Reads a runtime's log, which docs/causes.md describes, and cuts it up. The progress is unknown if
// the log is too long or says that it is unsteady. So it is once start-up is over, unless the
// case `only_starts`.
Progress progress_read(Arena *arena, char *log, bool only_starts);

typedef enum { ADVANCE_UNKNOWN, ADVANCE_FURTHER, ADVANCE_LESS_FAR } Advance;

// One run got further if it took the other's last step, and the other never took its own. Counts
// would not do: a runtime that inlines less compiles more on its way to an earlier death.
Advance progress_compare(const Progress *was, const Progress *now);

const char *progress_words(Arena *arena, const Progress *progress); // NULL if it is not known

#endif
