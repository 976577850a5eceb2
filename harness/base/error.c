#include "base/error.h"

#include <stdio.h>

void error_set(Error *error, const char *pattern, ...)
{
    Error next;
    va_list values;
    va_start(values, pattern);
    vsnprintf(next.text, sizeof next.text, pattern, values);
    va_end(values);
    *error = next;
}
