// Which of two failures of one case came at an earlier step, though the case may have been edited
// between them.
#ifndef RESULTS_STEPS_H
#define RESULTS_STEPS_H

#include "results/result.h"

// Adds the next step to what Failure keeps as its `script`.
void steps_add(Text *script, const char *written);

typedef enum { STEP_UNRELATED, STEP_SAME, STEP_EARLIER, STEP_LATER } StepOrder;

// A failure is earlier if the case still has a step that used to pass and now does not, or that
// used to be reached and now is not. Where no step shows an order, their places in the case decide.
StepOrder steps_compare(const Verdict *was, const Verdict *now);

#endif
