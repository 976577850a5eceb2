// DejaGnu's dg- directives, as far as tests that run use them.
#ifndef SUITE_DEJAGNU_H
#define SUITE_DEJAGNU_H

#include "suite/settings.h"

typedef enum { DEJAGNU_RUN, DEJAGNU_LINK, DEJAGNU_COMPILE } DejagnuAction;

// What the directives of one file come to on one target.
typedef struct {
    DejagnuAction action;
    const char *unsupported; // why it is not run: a selector, or a directive that is not understood
    Strings options, sources;
    const char *output; // a Perl-compatible expression that the output must match; or NULL
    bool must_fail;     // the program passes if it does not exit 0
    // Why each is expected to fail; NULL if it is not.
    const char *build_xfail, *run_xfail, *output_xfail;
    double timeout, timeout_factor; // 0 if they are not given
} Dejagnu;

// `flags` are the compiler's flags from outside the file, which dg-skip-if may ask about.
Dejagnu dejagnu_read(Arena *arena, const char *text, const Settings *settings,
                     const Strings *features, const char *flags);

#endif
