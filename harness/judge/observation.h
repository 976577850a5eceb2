// What was seen of one try of a cell. It holds facts and no status, and nothing changes it once it
// is made. In each of its enums, the value that a zeroed struct has is not a pass.
#ifndef JUDGE_OBSERVATION_H
#define JUDGE_OBSERVATION_H

#include "results/result.h"

// How a cell's steps ended, or one part.
typedef enum {
    FATE_UNTOLD,    // bringup could not tell
    FATE_UNREACHED, // of a part: it was planned, and its holder ended before it had a result
    FATE_SKIPPED,   // it does not apply, or cannot be run here
    FATE_BUILT,     // it was built, on a route that runs nothing
    FATE_FAILED,
    FATE_PASSED,
} Fate;

// A test inside a file, or a generated program inside a sweep. The cell that has it is its holder.
typedef struct {
    const char *name; // it depends only on what was planned, and no other part of the holder has it
    Fate fate;
    Manner manner;        // if it failed; MANNER_NONE stands for MANNER_WRONG
    const char *signal;   // if that was a crash; or NULL
    const char *answer;   // a digest of its wrong values, which is the same in every run; or NULL
    const char *reason;   // NULL for a pass
    const char *output;   // what was printed about it; or NULL
    const char *expected; // why its own source, by a TODO or a known.ini, expects this failure
    Excuse excuse;        // for that; EXCUSE_NONE stands for EXCUSE_RUNTIME_BUG
} Part;

typedef enum {
    WATCH_NOT_ASKED,
    WATCH_COULD_NOT_TELL,
    WATCH_BREACH,
    WATCH_CLEAN,
} Sight;

typedef struct {
    Sight sight;
    const char *account; // a sentence, for a breach and for "could not tell"
} Watch;

// Keeps the worse of the two, where one watcher has watched several things.
void watch_add(Watch *watch, Watch more);

// Each of these can keep steps that ended well from being a PASS.
typedef enum {
    WATCHER_PROTOCOL,  // are all the parts accounted for?
    WATCHER_LEAKS,     // did it use only the target's own files?
    WATCHER_AUDIT,     // did it keep the rules of the ABI?
    WATCHER_COMPILED,  // was the code that it checks really compiled?
    WATCHER_INTERRUPT, // did it pass wherever an event landed?
    WATCHER_COUNT
} Watcher;

typedef struct {
    Fate fate;
    const char *reason;   // NULL if the steps passed
    Excuse excuse;        // if they were skipped
    const char *step;     // the last command that was reached, as written; or NULL
    Failure failure;      // if they failed; the rest of this group too
    int exit_status;      // 0 unless that step exited
    bool is_hard_error;   // the test itself says that no list of expected failures applies
    const char *expected; // why the step itself, by a note, expects this failure; or NULL

    const char *output; // printable; NULL if nothing ran
    double seconds;
    Watch watches[WATCHER_COUNT];

    const Part *parts;
    size_t part_count;
    const Part *in_flight; // the unreached part that was running when the steps ended; or NULL
    bool has_no_end_mark;  // the protocol cannot show that the last part was reached
    bool sums_parts;       // the holder speaks for its parts in reports, as a sweep's cell does
} Observation;

#endif
