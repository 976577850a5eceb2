// What a test file printed, read as the outcomes of the tests in it.
#ifndef PROTOCOL_PROTOCOL_H
#define PROTOCOL_PROTOCOL_H

#include "base/text.h"
#include "judge/observation.h"

typedef struct {
    Part *tests;
    size_t count;
    const char *in_flight; // the unreached test that was running when the output ended; or NULL
    const char *skipped;   // why the whole file was; or NULL
    const char *problem;   // what is wrong with the file as a whole; or NULL
    bool has_no_end_mark;  // as in Observation
} TestOutcomes;

// Whether the output of a program that was not said to speak TAP does so all the same.
bool tap_is_spoken(const char *output);
// `ended_well` says that the program exited 0. Without `needs_plan`, a missing plan is no fault.
TestOutcomes tap_read(Arena *arena, const char *output, bool ended_well, bool needs_plan);

TestOutcomes junit_read(Arena *arena, const char *xml);

// `assembly` has the names of the tests, since Mono prints only those that fail.
TestOutcomes mono_regression_read(Arena *arena, const char *output, const char *assembly,
                                  size_t size);

// POSIX extended expressions for a line; each may be "". The first group is the test's name, and
// without one the line is about the test that started last.
typedef struct {
    const char *starts, *passes, *fails, *skips;
} LinePatterns;
// `has_finished` says that the driver was not cut short.
TestOutcomes patterns_read(Arena *arena, const char *output, LinePatterns patterns,
                           bool has_finished);

// Gives a test whose name an earlier one has a number after it, as in "name (2)".
void outcomes_name_apart(Arena *arena, TestOutcomes *outcomes);

#endif
