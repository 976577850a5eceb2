// The steps of a case that has no RUN line: a plain program, a DejaGnu test, or a test of a suite.
#ifndef RUN_DEFAULT_STEPS_H
#define RUN_DEFAULT_STEPS_H

#include "run/script.h"

bool default_steps_make(Arena *arena, const Case *subject, Workspace *workspace, Bindings bindings,
                        Script *script, Error *error);

#endif
