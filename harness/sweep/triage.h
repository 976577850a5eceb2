// Which failures are shrunk, and in what order. The small ones all are. Large ones cost far more, and
// most of them show a fault that is already known, so they are first steered round the findings so
// far, and then shrunk a few at a time while the work allows. The clock has no say.
#ifndef SWEEP_TRIAGE_H
#define SWEEP_TRIAGE_H

#include "sweep/failures.h"
#include "sweep/sweep.h"

// It adds a part to the sweep for each large failure that it has shrunk, with that check steered
// round its own finding. Those that fail must then be added to `failures`, by the sweep's on_part.
bool triage_failures(Sweep *sweep, FailedChecks *failures, Announce *announce, Error *error);

#endif
