// Whether checks hold on a lane. Many share a process, a crash is charged to the one that had begun,
// and each is run only once.
#ifndef SWEEP_BATCHES_H
#define SWEEP_BATCHES_H

#include "run/cell.h"
#include "sweep/generator.h"

typedef struct {
    Arena *arena;
    const Lane *lane;
    const Generator *generator;
    const char *folder; // absolute; it is made, and removed by batches_end()
    size_t jobs;
    Result breach; // of the first batch that failed the audit; else it is a PASS

    // Private.
    json_t *places; // of each check's answer
    Answer *answers;
    size_t answer_count;
    size_t built, splits; // how many batches were built, and how many cut in two as they were not
} Batches;

// Runs those of the checks that have no answer yet. False if that could not be done.
bool batches_run(Batches *batches, const Checks *checks, Error *error);

const Answer *batches_answer(const Batches *batches, Check check); // NULL if it has not run

void batches_end(Batches *batches);

#endif
