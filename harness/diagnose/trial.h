// Running a failed cell's case again on a lane that differs in one thing, and comparing how it ends.
#ifndef DIAGNOSE_TRIAL_H
#define DIAGNOSE_TRIAL_H

#include "run/cell.h"

// What experiments need beyond the cell itself.
typedef struct Laboratory {
    const Suite *suite;
    const LaneOptions *options;
    const char *folder; // where the workers of one run share their diagnoses
} Laboratory;

typedef struct {
    const Lane *lane;
    double seconds;
    double stack_size; // in MiB; 0 leaves it as it is
    bool is_watched;   // the step that last ran a program is recorded
} TrialPlan;

typedef struct {
    Effect effect;
    const char *detail;  // how it ended, unless it passed or failed as before
    bool reached_step;   // it got as far as the cell did, and no further
    Workspace workspace; // its files stay until the next trial, or trials_end()
    Notes notes;
} Trial;

Trial trial_of_failure(Arena *arena, const FailedCell *failed, const TrialPlan *plan);
void trials_end(Arena *arena, const FailedCell *failed);

// The output less what differs between two runs of one program: its folder, long addresses, and
// what the shell and the emulator say of a signal.
const char *comparable_output(Arena *arena, const Workspace *workspace, const char *output);

#endif
