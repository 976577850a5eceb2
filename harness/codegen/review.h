// `codegen` as a step of a case: the programs are run and not shrunk, and each wrong value is held
// against the language's known faults.
#ifndef CODEGEN_REVIEW_H
#define CODEGEN_REVIEW_H

#include "codegen/codegen.h"

typedef struct {
    const char *report; // the totals, and a line for each fault
    // Each of these is NULL if it does not apply.
    const char *wrong;       // the first fault that is not known
    const char *known;       // the reasons for those that are
    const char *unsupported; // why nothing was shown
} Review;

// `folder` is for the batches, and is removed. False if they could not be run.
bool codegen_review(Arena *arena, const Lane *lane, const CodegenRequest *request,
                    const char *folder, Review *review, Error *error);

#endif
