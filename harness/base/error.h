// What went wrong, where, and what to do about it, on its way up to the layer that prints.
#ifndef BASE_ERROR_H
#define BASE_ERROR_H

#include "base/arena.h"

typedef struct {
    char text[2048];
} Error;

// The values may include error->text itself.
void error_set(Error *error, const char *pattern, ...) PRINTF_LIKE(2, 3);

// Sets the error and is false, for `return fail(error, ...)`.
#define fail(...) (error_set(__VA_ARGS__), false)

#endif
