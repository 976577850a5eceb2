// Running a failed cell's case again on a lane that differs in one thing, and comparing how it ends.
#ifndef DIAGNOSE_TRIAL_H
#define DIAGNOSE_TRIAL_H

#include "run/cell.h"

// Where the failure's own work folder waits, in the cell's, while it is diagnosed.
#define FIRST_WORK "first-work"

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
    const char
        *product; // what an earlier build on this lane made, to use in place of a new one; or NULL
    bool is_watched; // the step that last ran a program is recorded
} TrialPlan;

typedef struct {
    Effect effect;
    const char *detail; // how it ended, unless it passed or failed as before
    const char *output; // never NULL
    bool hung;
    bool reached_step;   // it got as far as the cell did, and no further
    Workspace workspace; // its files stay until the next trial, or trials_end()
    Notes notes;
} Trial;

Trial trial_of_failure(Arena *arena, const FailedCell *failed, const TrialPlan *plan);
const char *trials_folder(Arena *arena, const FailedCell *failed);
void trials_end(Arena *arena, const FailedCell *failed);

// For TrialPlan.product: the program that failed, and one that a trial built, kept until trials_end().
const char *first_product(Arena *arena, const FailedCell *failed);
const char *trial_keep_product(Arena *arena, const FailedCell *failed, const Trial *trial);

// The script, copying that product where it would build its one program.
Script script_reusing(Arena *arena, const Script *script, const Workspace *workspace,
                      const char *product);

// The output less what differs between two runs of one program: its folder, long addresses, and
// what the compiler, the shell and the emulator say.
const char *comparable_output(Arena *arena, const Workspace *workspace, const char *output);

#endif
