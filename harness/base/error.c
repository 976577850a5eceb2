#include "base/error.h"

#include <stdio.h>
#include <string.h>

PRINTF_LIKE(3, 0)
static void set(Error *error, ErrorKind kind, const char *pattern, va_list values)
{
    Error next = {.kind = kind};
    vsnprintf(next.text, sizeof next.text, pattern, values);
    *error = next;
}

void error_set_as(Error *error, ErrorKind kind, const char *pattern, ...)
{
    va_list values;
    va_start(values, pattern);
    set(error, kind, pattern, values);
    va_end(values);
}

void error_set_at(Error *error, const char *path, int line, int column, const char *pattern, ...)
{
    va_list values;
    va_start(values, pattern);
    set(error, ERROR_MALFORMED, pattern, values);
    va_end(values);
    if (column)
        error_prefix(error, "%s:%d:%d: ", path, line, column);
    else
        error_prefix(error, "%s:%d: ", path, line);
    error->has_place = line > 0;
}

void error_set_message(Error *error, const char *message, bool has_place)
{
    error_set_as(error, has_place ? ERROR_MALFORMED : ERROR_GENERAL, "%s", message);
    error->has_place = has_place;
}

void error_prefix(Error *error, const char *pattern, ...)
{
    Error prefixed;
    va_list values;
    va_start(values, pattern);
    set(&prefixed, error->kind, pattern, values);
    va_end(values);
    error_append(&prefixed, error->text);
    *error = prefixed;
}

void error_append(Error *error, const char *more)
{
    size_t used = strlen(error->text), size = strnlen(more, sizeof error->text - used - 1);
    memmove(error->text + used, more, size);
    error->text[used + size] = '\0';
}
