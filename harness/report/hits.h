// How many instructions `--interrupt` hit.
#ifndef REPORT_HITS_H
#define REPORT_HITS_H

#include "results/results.h"

const char *hits_words(Arena *arena, const Explanation *explanation); // a line for each event

void hits_text(Text *out, const Results *results); // the sums for each lane; nothing if it has none

#endif
