// lit's boolean expressions over features: ! && || ( ), `true`, and {{regex}} inside a name.
#ifndef SUITE_EXPRESSION_H
#define SUITE_EXPRESSION_H

#include "base/error.h"
#include "base/text.h"

// False if `text` is malformed. Adds the plain feature names that it mentions to `names`, which
// may be NULL.
bool expression_check(const char *text, Strings *names, Error *error);

// `text` must have passed the check.
bool expression_holds(const char *text, const Strings *features);

#endif
