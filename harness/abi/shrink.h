// Cutting failed checks down until no simpler signature fails in the same way.
#ifndef ABI_SHRINK_H
#define ABI_SHRINK_H

#include "abi/oracle.h"
#include "run/setup.h"

// Replaces each check's text. They shrink side by side, since starting a runtime is what costs.
bool shrink_all(Oracle *oracle, Check *failures, size_t count, Announce *announce, Error *error);

#endif
