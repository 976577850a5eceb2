// Trying a share of a sweep's checks again under each of its lane's regimes.
#ifndef SWEEP_REGIMES_H
#define SWEEP_REGIMES_H

#include "suite/regime.h"
#include "sweep/batches.h"

// Such a part has the name of its check, this mark, and the name of the regime.
enum { REGIME_MARK = '@' };

// If there are `chosen` names, all the checks are tried under those, and none under the others.
void lot_add_regimes(const Batches *batches, const Strings *chosen, Lot *lot);

bool regime_has_kind_of(const Batches *batches, const Regime *regime, const char *name);

#endif
