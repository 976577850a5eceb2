// One failed cell as text.
#ifndef REPORT_FAILURE_H
#define REPORT_FAILURE_H

#include "report/look.h"
#include "results/results.h"

// "FAIL  arm-hf (qemu-user)  invoke/x.c  [c]", with no line end.
void failure_heading(Text *out, const ResultEntry *result, const Look *look);

// A label and the lines of its text, indented; nothing if the text is NULL or empty.
void failure_field(Text *out, const char *label, const char *text);

// The cause and the evidence, as fields.
void failure_explanation(Text *out, const Explanation *explanation);

// A command that the run advises, with a `cd` if the run started in another folder of this machine.
const char *failure_command(Arena *arena, const Results *results, const char *command);

// What to run to look into the cell; or NULL. One that is held back, or is one more instance of a
// finding, points to the cell to look at. A program that was not shrunk has only its sweep.
const char *failure_next(Arena *arena, const Results *results, const ResultEntry *cell);

// The heading, the reason, the output and the command that repeats it.
void failure_text(Text *out, const ResultEntry *entry, const Results *results, const Look *look);

#endif
