// Every way to excuse a failure: XFAIL and TRAIT lines, DejaGnu's xfail, a suite's list, a TODO, a
// language's known.ini, a step's own note, and the target's known failures.
#ifndef JUDGE_EXPECTATION_H
#define JUDGE_EXPECTATION_H

#include "results/result.h"
#include "suite/plan.h"

#define MANNER_BIT(manner) (1U << (manner))

typedef struct {
    Excuse excuse;
    const char *because, *remedy; // as in Verdict
    const char *origin;           // where it was written, for a message: "the XFAIL: at line 3"
    bool is_certain;              // a pass is then an XPASS
    bool covers_parts;            // a holder's also excuses those of its parts that fit it

    // What the failure must be like. Each of these but `manners` fits anything if it is 0.
    unsigned manners;
    const char *signals; // any of these words
    const char *step;    // as known_spelling() writes it
    size_t step_number;  // as in Failure
    size_t occurrence;   // likewise
    const char *answer;
    size_t tests;        // as in Failure: the least that will do
    const char *pattern; // for its reason or its output
} Expectation;

// All that is expected of one holder and its parts.
typedef struct {
    Expectation *items; // the holder's; the first that fits counts
    size_t count;
    const Lane *lane;        // whose known failures apply; or NULL
    const char *holder;      // the name of its cell
    const char *part_prefix; // goes before a part's name to give that of its cell: "a.t#"
} Expectations;

// What the case's directives and its suite say, on its lane.
Expectations expectations_of_cell(Arena *arena, const Cell *cell);

// Any failure but a hang, for a source that says no more than why.
Expectation expectation_of_bug(const char *why);

// False if the lane's known failures do not list the cell of that name.
bool expectation_of_known(const Lane *lane, const char *name, Expectation *expectation);
Expectation expectation_of_entry(const KnownFailure *entry);

// NULL if the failure is of the kind that is expected, the pattern aside. Else it says how that
// differs: "its manner was crash and is now wrong".
const char *expectation_mismatch(Arena *arena, const Expectation *expectation,
                                 const Verdict *failed);

// The step that failed, as the known failures name it; or NULL.
const char *known_step(Arena *arena, const Verdict *failed);

#endif
