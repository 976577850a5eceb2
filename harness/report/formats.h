// What the writers of the report's four files share.
#ifndef REPORT_FORMATS_H
#define REPORT_FORMATS_H

#include "report/files.h"
#include "report/summary.h"

#include <stdio.h>

// Once a file has this many bytes, further cells get their verdict alone.
enum { STORY_BUDGET = 8 << 20 };

typedef struct {
    Arena *arena;
    const Report *report;
    const Results *shown;
    Matrix matrix;
    Rung *rungs;        // the first broken one of each column
    Summary *summaries; // of each column
    const char *gaps;   // what the run was to do and did not; or NULL
} Sheet;

Sheet sheet_make(Arena *arena, const Report *report);
Tally sheet_column_tally(const Sheet *sheet, size_t column);

// Why the cell has its status, with its failure rate if it was repeated and `result` is not NULL.
const char *cell_verdict(Arena *arena, const ResultEntry *cell, const Result *result);
// The cause, evidence, fix, repeat command and output as plain lines, of a bounded size.
const char *cell_story(Arena *arena, const Result *result);

// As printable(), but the middle is left out of a text of more than `limit` bytes.
const char *clipped(Arena *arena, const char *text, size_t limit);
void put_markup(FILE *out, const char *text); // as text of XML or HTML, or an attribute's value

void html_write(FILE *out, const Sheet *sheet);
void markdown_write(FILE *out, const Sheet *sheet);
void junit_write(FILE *out, const Sheet *sheet);
void tap_write(FILE *out, const Sheet *sheet);

// The files in page/, each ended by a NUL. The Makefile generates their definitions.
extern const unsigned char page_html[], page_css[], page_js[];

// Parts of an explanation, in words. The last two may have several lines.
const char *certainty_meaning(Certainty certainty); // NULL if it is unstated
const char *suspect_words(Arena *arena, const Suspect *suspect);
const char *experiments_words(Arena *arena, const Explanation *explanation);

#endif
