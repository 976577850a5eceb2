// From runs to sides. It follows the failure that it saw first, repeats a flaky case as often as
// that needs, and logs each run so that a search can resume. It knows nothing of what is run.
#ifndef BISECT_JUDGE_H
#define BISECT_JUDGE_H

#include "base/error.h"
#include "base/json.h"
#include "bisect/search.h"

typedef enum { RUN_PASSED, RUN_FAILED, RUN_UNTESTABLE, RUN_TROUBLE } RunKind;

typedef struct {
    RunKind kind;
    const char *text; // how it failed, in words that are equal for the same failure; or why not run
    const char *cause; // an id; or NULL
} Observation;

typedef struct {
    Arena *arena;
    // Runs once in the state that `key` names. `afresh` asks that nothing built before be reused.
    Observation (*observe)(void *context, const char *key, bool afresh);
    void (*report)(const char *line);
    const char *(*label)(void *context, const char *key);
    void *context;
    bool fixed;      // the failure is before, and not after
    const char *log; // or NULL

    size_t steps;          // states tried, by this process and by one that it resumes
    Observation wanted;    // the failure that is followed
    Error error;           // why it answered SIDE_STOP
    bool troubled;         // and that was the harness's trouble or an interrupt
    size_t failures, runs; // in states that are known to fail
    json_t *states;        // private
} Judge;

// Set the first seven fields. Takes up what the log holds.
void judge_start(Judge *judge);
void judge_end(Judge *judge);

// False, with judge->error, unless the one end fails and the other passes.
bool judge_ends(Judge *judge, const char *before, const char *after);

Side judge_side(Judge *judge, const char *key, size_t left);

// As that, but with new runs, and more of them. If a state that had passed now fails, the case is
// flakier than was thought: search again, and every earlier pass is put to a harder test.
Side judge_verify(Judge *judge, const char *key);

// The chance that a failing state would have been caught by judge_verify().
double judge_confidence(const Judge *judge);
bool judge_is_flaky(const Judge *judge);

#endif
