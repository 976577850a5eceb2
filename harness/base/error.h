// What went wrong, where, and what to do about it, on its way up to the layer that prints.
#ifndef BASE_ERROR_H
#define BASE_ERROR_H

#include "base/arena.h"

typedef enum {
    ERROR_GENERAL,
    ERROR_MISSING_FILE,
    ERROR_MALFORMED,
    ERROR_INTERRUPTED,
    ERROR_UNDECIDED,
} ErrorKind;

typedef struct {
    char text[2048];
    ErrorKind kind;
    bool has_place; // `text` opens with a file and a line
} Error;

// In all of these, the values may include error->text itself.
#define error_set(error, ...) error_set_as(error, ERROR_GENERAL, __VA_ARGS__)
void error_set_as(Error *error, ErrorKind kind, const char *pattern, ...) PRINTF_LIKE(3, 4);

// Malformed input. The text opens with "path:line:column: ", or "path:line: " if `column` is 0.
void error_set_at(Error *error, const char *path, int line, int column, const char *pattern, ...)
    PRINTF_LIKE(5, 6);

// For a finished message.
void error_set_message(Error *error, const char *message, bool has_place);

// Both keep the kind. After a prefix the text no longer opens with a place, so it has none.
void error_prefix(Error *error, const char *pattern, ...) PRINTF_LIKE(2, 3);
void error_append(Error *error, const char *more);

// Each sets the error and is false, for `return fail(error, ...)`.
#define fail(...) (error_set(__VA_ARGS__), false)
#define fail_as(...) (error_set_as(__VA_ARGS__), false)
#define fail_at(...) (error_set_at(__VA_ARGS__), false)
#define fail_with_message(...) (error_set_message(__VA_ARGS__), false)
#define fail_with_prefix(...) (error_prefix(__VA_ARGS__), false)

#endif
