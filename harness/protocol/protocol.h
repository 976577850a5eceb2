// What a test file printed, read as the outcomes of the tests in it. Each reader takes a stream of
// any length in bounded memory, and adds to a `TestOutcomes` that has only its arena and its ending.
#ifndef PROTOCOL_PROTOCOL_H
#define PROTOCOL_PROTOCOL_H

#include "protocol/outcomes.h"

// Without `is_declared`, it is false if the program turns out not to speak TAP.
bool tap_read(FILE *stream, bool is_declared, TestOutcomes *outcomes);

void junit_read(FILE *stream, TestOutcomes *outcomes);

void go_test_read(FILE *stream, TestOutcomes *outcomes); // the events of `go test -json`

// `methods` are those of the assembly, since Mono names only the tests that fail.
void mono_regression_read(FILE *stream, const Strings *methods, TestOutcomes *outcomes);

// POSIX extended expressions for a line; each may be "". The first group is the test's name, and
// without one the line is about the test that started last.
typedef struct {
    const char *starts, *passes, *fails, *skips;
} LinePatterns;
void patterns_read(FILE *stream, LinePatterns patterns, TestOutcomes *outcomes);

#endif
