// What a sweep comes to as a step of a case. Its checks are run and not shrunk, and each failure is
// held against the runtime's known faults.
#ifndef SWEEP_REVIEW_H
#define SWEEP_REVIEW_H

typedef struct {
    const char *report; // the totals, and a line for each fault
    // Each of these is NULL if it does not apply.
    const char *wrong;       // the first fault that is not known
    const char *known;       // the reasons for those that are
    const char *unsupported; // why nothing was shown
} Review;

#endif
