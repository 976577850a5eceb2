// Keeping reports/ from growing without end.
#ifndef RESULTS_PRUNE_H
#define RESULTS_PRUNE_H

#include "base/text.h"

// Removes all but the newest `count` of the dated folders that bringup made in `reports`. It leaves
// the `spared` ones (real paths), any that a link in `reports` points to, and any that is in use.
void prune_runs(const char *reports, size_t count, const Strings *spared);

#endif
