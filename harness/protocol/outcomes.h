// What the protocols' readers share: the list of tests that they fill, and the lines that they read.
#ifndef PROTOCOL_OUTCOMES_H
#define PROTOCOL_OUTCOMES_H

#include "base/text.h"
#include "judge/observation.h"

#include <stdio.h>

enum { TEST_TEXT_LIMIT = 4096 };

typedef struct {
    Arena *arena;
    Manner ending; // of the program; MANNER_NONE if it exited 0
    Part *tests;
    size_t count;
    const char *in_flight; // the name, by its address, of the test that was running; or NULL
    const char *skipped;   // why the whole file was; or NULL
    Watch watch;           // of the file as a whole; WATCH_NOT_ASKED while nothing is wrong
    bool has_no_end_mark;  // as in Observation
    bool is_full;          // some tests were not kept
    size_t failures, text_size;
} TestOutcomes;

// Keeps a printable copy, which is valid until the next. NULL if the list is full. Failures have
// room of their own, and to overflow that is a breach.
Part *outcomes_add(TestOutcomes *outcomes, Part test);

// Gives a kept test what was printed about it, unless the file's tests have too much already.
void outcomes_attach(TestOutcomes *outcomes, Part *test, const Text *printed);

// The first of the worst stands.
void outcomes_complain(TestOutcomes *outcomes, Sight sight, const char *pattern, ...)
    PRINTF_LIKE(3, 4);

// Gives a test whose name an earlier one has the first free number after it, as in "name (2)".
void outcomes_name_apart(TestOutcomes *outcomes);

// Adds as much of `bytes` as keeps the text within TEST_TEXT_LIMIT.
void add_within_limit(Text *text, const char *bytes, size_t size);

// Calls `take` with each line, less its LF or CRLF and a BOM, until that returns false. A NUL becomes
// another control character.
typedef bool LineTaker(void *reader, const char *line);
void read_lines(FILE *stream, LineTaker *take, void *reader, TestOutcomes *outcomes);

#endif
