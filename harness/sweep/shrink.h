// Cutting failed checks down until no simpler one fails in the same way.
#ifndef SWEEP_SHRINK_H
#define SWEEP_SHRINK_H

#include "setup/setup.h"
#include "sweep/batches.h"

// Replaces each of the failures. They shrink side by side, since starting a runtime is what costs.
bool shrink_all(Batches *batches, Checks *failures, Announce *announce, Error *error);

#endif
