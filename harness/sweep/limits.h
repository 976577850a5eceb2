// Finding the sizes at which a runtime stops compiling. Code that is only just within such a limit
// is where a compiler's tables and registers are fullest.
#ifndef SWEEP_LIMITS_H
#define SWEEP_LIMITS_H

#include "sweep/batches.h"

// Makes each of the lot's stretchable checks the largest that the runtime compiles, or else one
// that failed on the way there. Returns a phrase for each limit, such as "63 carried doubles".
Strings lot_fit_to_limits(Batches *batches, Lot *lot);

#endif
