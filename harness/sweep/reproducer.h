// Writing a failed check out as an ordinary case, and seeing that it fails alone.
#ifndef SWEEP_REPRODUCER_H
#define SWEEP_REPRODUCER_H

#include "run/cell.h"
#include "sweep/batches.h"

typedef enum { REPRODUCTION_UNTOLD, REPRODUCTION_PASSED, REPRODUCTION_FAILED } Reproduction;

// Writes the case in options->folder's reproducers/ and runs it. If it fails, `reason` says how, and
// `result` gets its path, its log and its explanation. Otherwise the file is removed.
Reproduction reproduce(const Batches *batches, Check check, const CellOptions *options,
                       const char **reason, Result *result);

// The same for the last of `checks`, which gave `answer` after the others.
Reproduction reproduce_in_company(const Batches *batches, Checks checks, const Answer *answer,
                                  const CellOptions *options, const char **reason, Result *result);

#endif
