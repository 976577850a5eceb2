// Cutting failed checks down until no simpler one fails in the same way.
#ifndef SWEEP_SHRINK_H
#define SWEEP_SHRINK_H

#include "sweep/failures.h"

// Shrinks those whose `is_in_wave` is set, side by side, since starting a runtime is what costs.
// Those that come to show one fault go on as one. After a fixed number of rounds, or once the batches
// have had `most_hangs`, each stays as small as it has become. They must have been grouped.
bool shrink_wave(Batches *batches, FailedChecks *failures, size_t most_hangs, Announce *announce,
                 Error *error);

void shrink_to(const Batches *batches, FailedCheck *failure, Check simpler); // which fails alike

#endif
