// Undoing what quoting, logs, mail clients and terminals do to the lines of a text.
#ifndef EVIDENCE_UNWRAP_H
#define EVIDENCE_UNWRAP_H

#include "evidence/evidence.h"

enum { MOST_LAYOUTS = 4 };

// One guess at the lines as they were first printed, trimmed and with no quoting or log's prefix.
typedef struct {
    Strings lines;
    size_t joins;   // how many breaks it takes for a wrapper's
    bool is_likely; // its breaks alone speak for it
} Layout;

// Nothing marks a break as a wrapper's, so there are several guesses, of which the first takes the
// lines as they are. Returns how many. It cuts up `text`.
size_t unwrap(Evidence *evidence, char *text, Layout layouts[MOST_LAYOUTS]);

#endif
