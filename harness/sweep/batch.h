// The answers to checks that share a source file. A batch that does not build, or does not get to
// its first check, is cut up until the check that is to blame stands alone.
#ifndef SWEEP_BATCH_H
#define SWEEP_BATCH_H

#include "run/cell.h"
#include "sweep/generator.h"

typedef struct {
    const Lane *lane;
    const Generator *generator;
    const char *folder;  // absolute
    Diagnose *diagnose;  // as in CellOptions
    const char *regime;  // under which all its checks run, whatever their own is; or NULL
    const char *sources; // a folder that gets a copy of each source that does not start; or NULL
    bool keeps_all;      // and of every other source too
    bool finds_pioneers; // the lane keeps coverage, and the answers are to say who added to it
} BatchSetting;

// Each text is NULL if it does not apply.
typedef struct {
    Answer *answers;     // beside the checks
    const char *trouble; // why they could not be run
    const char *doubt;   // why they are not all accounted for, although each may have an answer
    Hits hits;           // if it ran under an event
    const char *audit;   // the encoded Result of a batch that did not pass the audit
    bool is_stuck;       // it was given up when nothing worked any more
    bool was_cut_up;     // so the checks had other numbers than their places in the batch
} BatchReport;

bool batch_is_audited(const BatchSetting *setting); // or was meant to be

// If the sweep's first batch has nothing that builds, that is trouble and no failure.
BatchReport batch_run(Arena *arena, const BatchSetting *setting, Checks checks, bool is_first);

// For the way back from a worker. A `text` that is NULL, or not whole, gives trouble.
const char *batch_report_encode(Arena *arena, const BatchReport *report, size_t count);
BatchReport batch_report_decode(Arena *arena, const char *text, size_t count);

#endif
