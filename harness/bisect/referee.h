// From runs to sides. It follows the failure that it saw first, repeats a flaky case as often as
// that needs, and logs each run so that a search can resume. It knows nothing of what is run.
#ifndef BISECT_REFEREE_H
#define BISECT_REFEREE_H

#include "base/error.h"
#include "base/json.h"
#include "bisect/search.h"

typedef enum { RUN_PASSED, RUN_FAILED, RUN_UNTESTABLE, RUN_TROUBLE } RunKind;

typedef struct {
    RunKind kind;
    const char *text; // how it failed, in words that are equal for the same failure; or why not run
    const char *cause; // an id; or NULL
} RunReport;

typedef struct {
    Arena *arena;
    // Runs once in the state that `key` names. `afresh` asks that nothing built before be reused.
    RunReport (*observe)(void *context, const char *key, bool afresh);
    void (*report)(const char *line);
    const char *(*label)(void *context, const char *key);
    void *context;
    bool fixed;      // the failure is before, and not after
    const char *log; // or NULL

    size_t steps;          // states tried, by this process and by one that it resumes
    RunReport wanted;      // the failure that is followed
    Error error;           // why it answered SIDE_STOP
    bool troubled;         // and that was the harness's trouble or an interrupt
    size_t failures, runs; // in states that are known to fail
    json_t *states;        // private
} Referee;

// Set the first seven fields. Takes up what the log holds.
void referee_start(Referee *referee);
void referee_end(Referee *referee);

// False, with referee->error, unless the one end fails and the other passes.
bool referee_ends(Referee *referee, const char *before, const char *after);

Side referee_side(Referee *referee, const char *key, size_t left);

// As that, but with new runs, and more of them. If a state that had passed now fails, the case is
// flakier than was thought: search again, and every earlier pass is put to a harder test.
Side referee_verify(Referee *referee, const char *key);

// The chance that a failing state would have been caught by referee_verify().
double referee_confidence(const Referee *referee);
bool referee_is_flaky(const Referee *referee);

#endif
