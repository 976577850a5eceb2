// Whether checks hold on a lane. They run in batches, side by side, and each is run only once.
// Which checks share a batch does not depend on how many run at a time.
#ifndef SWEEP_BATCHES_H
#define SWEEP_BATCHES_H

#include "sweep/batch.h"

typedef struct Batches Batches;
struct Batches {
    Arena *arena;
    BatchSetting setting; // batches_end() removes its folder
    size_t jobs;
    // Called as each batch comes back, with the place of each of its checks among those that were
    // given. May be NULL.
    void (*on_answer)(void *context, size_t index, const Answer *answer);
    void *context;

    // From all the batches so far.
    const char *doubt; // as in BatchReport
    Result audit;      // of the worst that did not pass the audit; else its name is NULL
    Hits *hits;        // for each event, of the batches that ran while `counts_hits` was set
    size_t hits_count;
    bool counts_hits;
    Checks audited; // of that batch
    bool is_stuck;  // so many in a row failed to start or to end that the rest were not run
    size_t hangs;
    size_t work;    // in the units of check_weight()
    json_t *places; // of each check's answer
    Answer *answers;
    Checks *earlier; // beside them
    size_t answer_count;
};

// Runs those of the checks that have no answer yet, in batches of at most `size` from one family and one regime.
// False if that could not be done; the answers that came are kept.
bool batches_run(Batches *batches, const Checks *checks, size_t size, Error *error);

const Answer *batches_answer(const Batches *batches, Check check); // NULL if it has not been tried

// What ran in the same process before a check that failed while `on_answer` was set.
Checks batches_ran_before(const Batches *batches, Check check);

void batches_end(Batches *batches);

#endif
