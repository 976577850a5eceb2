// `codegen` as a step of a case: the programs are run and not shrunk, and each wrong value is held
// against the language's known faults.
#ifndef CODEGEN_REVIEW_H
#define CODEGEN_REVIEW_H

#include "codegen/codegen.h"
#include "sweep/review.h"

// `folder` is for the batches, and is removed. False if they could not be run.
bool codegen_review(Arena *arena, const Lane *lane, const CodegenRequest *request,
                    const char *folder, Review *review, Error *error);

#endif
