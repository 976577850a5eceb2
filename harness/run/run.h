// A whole run: from a plan to a folder of results.
#ifndef RUN_RUN_H
#define RUN_RUN_H

#include "run/about.h"
#include "run/schedule.h"
#include "setup/ready.h"

typedef struct {
    const Suite *suite;
    const Selection *selection;
    const Plan *plan;
    Schedule schedule; // its cell.folder, cache, earlier and inputs are filled in
    CommandLine command_line;
    Announce *announce;
    double cache_size; // of the build cache, in MiB; 0: do not use it
    bool confirm;
    const char *revision;      // or NULL
    const Results *baseline;   // whose verdicts are carried forward; or NULL
    bool stays_red;            // what has got worse since then is noted, as by diff_note_unmended()
    const char *baseline_path; // where that was when it was read, with no link in it
    Results *earlier;          // the run that this one takes up; or NULL
    bool rerun_failed;
    bool extends_command; // the command line only adds to that of `earlier`
} Run;

// Readies the lanes, runs the cells, and writes results.json, also after an interrupt or an
// error. Call signals_catch_interrupts() first, and results_free() afterwards.
bool run_all(Run *run, Journal *journal, Results *results, Error *error);

#endif
