// Telling a misspelt feature from one that this machine merely does not have.
#ifndef SUITE_FEATURE_SLIP_H
#define SUITE_FEATURE_SLIP_H

#include "suite/lane.h"

// The known feature that `name`, which is not known, must have been meant to be; or NULL.
const char *feature_meant(const char *name, const Strings *known);

// Whether it is of a family whose values no file declares, such as hook=NAME or a triple.
bool feature_is_open(const char *name);

// False if a sound expression names a feature that nothing declares, and so could never hold as it
// was meant to. A lane that does not know what is declared takes any.
bool features_check(Arena *arena, const Lane *lane, const char *expression, Error *error);

#endif
