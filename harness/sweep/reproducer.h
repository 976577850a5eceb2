// Writing a failed check out as an ordinary case, and seeing that it fails alone.
#ifndef SWEEP_REPRODUCER_H
#define SWEEP_REPRODUCER_H

#include "sweep/batches.h"

// Writes the case in options->folder's reproducers/ and runs it. If it does not fail, the file is
// removed, and finding.reproducer is NULL.
Result reproduce(const Batches *batches, Check check, const CellOptions *options);

#endif
