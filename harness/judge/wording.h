// Digests by which one failure is told from another, where there are no wrong values to go by.
// Words with a digit or a slash are left out, since addresses, times and paths differ between runs.
#ifndef JUDGE_WORDING_H
#define JUDGE_WORDING_H

#include "base/text.h"

const char *digest_of_words(Arena *arena, const char *text); // NULL if none is left

// The line with which Lua, Python or Perl gave up, among a program's output; or NULL.
const char *dying_words(const Strings *lines);

// Of what a failed step says that it wanted: an assertion's condition, the line that FileCheck did not
// find, or the expected lines that a diff lacks; or else of its dying words. NULL if the output has none of these.
const char *digest_of_complaint(Arena *arena, const char *output);

#endif
