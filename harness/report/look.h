// How text is to be drawn.
#ifndef REPORT_LOOK_H
#define REPORT_LOOK_H

#include "base/text.h"

typedef struct {
    bool symbols; // else statuses in words, and nothing but ASCII
    bool colour;
    size_t width;
} Look;

// `colour` is what stands between ESC [ and m.
void look_add(Text *out, const Look *look, const char *colour, const char *text);

// A line of both texts, in which the second loses its middle if it does not fit.
void look_add_line(Text *out, const Look *look, const char *start, const char *rest);

#endif
