// `bringup bisect`: each mode says what a state is, and leaves the rest to the referee and a search.
#ifndef BISECT_BISECT_H
#define BISECT_BISECT_H

#include "bisect/solve.h"
#include "run/cell.h"
#include "setup/ready.h"

typedef struct {
    // What was asked.
    Arena *arena;
    const Suite *suite;
    const Definition *target;
    const char *runtime; // NAME or NAME:VARIANT
    LaneOptions options;
    Case subject;
    const char *good, *bad, *repository, *build; // each may be NULL
    const char *folder;                          // the search's own; absolute
    double timeout;
    Announce *announce;
    Referee referee; // the caller sets `fixed` and `log`

    // The answer.
    Strings culprits;
    bool exact; // else the culprit is one of them, or they may not all be needed
    Text notes; // lines that say more

    // Private.
    Lane first;
    Readiness readiness;
    bool is_ready;
} Bisection;

// Each is false, with referee.error, if it has no answer; true with no culprits if nothing is to blame.
bool bisect_commits(Bisection *bisection);
bool bisect_flags(Bisection *bisection);
bool bisect_passes(Bisection *bisection);
bool bisect_objects(Bisection *bisection);
bool bisect_methods(Bisection *bisection);

// One build and one run in the work tree `tree`, as for each commit.
RunReport bisect_try_tree(Bisection *bisection, const char *tree, bool build);

void bisection_end(Bisection *bisection);

// ---- For the modes ----

// The text of an observation where it was the case itself that did not compile.
#define BUILD_FAILED "the case does not build"

// A lane that is ready, to be varied. False if it cannot run code.
bool trial_lane(Bisection *bisection, Lane *lane, Error *error);

// Makes %cc compile each source apart, through scripts/split-cc. `mode` is its leading arguments.
bool trial_split_compiles(Bisection *bisection, Lane *lane, const char *const *mode, Error *error);

Result trial_run(Bisection *bisection, const Lane *lane, const Case *subject);
RunReport trial_observe(Bisection *bisection, const Lane *lane, bool by_exit_status);

// Runs the case under UBSan with these flags, and notes what that says of the program.
void trial_sanitise(Bisection *bisection, const char *flags);

typedef RunReport Observe(void *context, const char *key, bool afresh);
void trial_start(Bisection *bisection, Observe *observe, const char *(*label)(void *, const char *),
                 void *context);

// Sets the culprits to a minimal subset of `items`.
bool trial_solve_subset(Bisection *bisection, const Strings *items);
const char *subset_label(Arena *arena, const Strings *items, const char *key, const char *verb);

#endif
