// Taking up an earlier run: which of its verdicts still stand.
#ifndef RUN_RESUME_H
#define RUN_RESUME_H

#include "run/run.h"

// Takes out of run->earlier the cells that must run again, and announces why. `now` has the new
// "run" object, and run->schedule its inputs.
void resume_sift(const Run *run, const Results *now);

// Gives `now` the history of the earlier run: its start, its commands and what it carries.
void resume_inherit(const Run *run, Results *now);

#endif
