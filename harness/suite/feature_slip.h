// Telling a misspelt feature from one that this machine merely does not have.
#ifndef SUITE_FEATURE_SLIP_H
#define SUITE_FEATURE_SLIP_H

#include "base/text.h"

// The known feature that `name`, which is not known, must have been meant to be; or NULL.
const char *feature_meant(const char *name, const Strings *known);

#endif
