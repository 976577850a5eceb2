// "Is it my bug or qemu's?": failed cells again, on the next more faithful route.
#ifndef RUN_CONFIRM_H
#define RUN_CONFIRM_H

#include "run/run.h"

// Gives each FAIL and TIMEOUT in `results` a `confirm` object, and journals it again. Its status
// stays as it was. The run's own links must have been released.
bool confirm_failures(const Run *run, Journal *journal, Results *results, Error *error);

#endif
