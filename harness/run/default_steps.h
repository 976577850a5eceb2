// The steps of a case that has no RUN line: a plain program, a DejaGnu test, or a test of a suite.
#ifndef RUN_DEFAULT_STEPS_H
#define RUN_DEFAULT_STEPS_H

#include "run/script.h"

// The files in the work folder that the steps leave for a protocol's reader, as endings for %t.
#define OUTPUT_ENDING ".out"
#define RESULTS_ENDING ".xml"

bool default_steps_make(Arena *arena, const Case *subject, Workspace *workspace, Bindings bindings,
                        Script *script, Error *error);

#endif
