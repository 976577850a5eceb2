// The tests inside a file, as its protocol reports them.
#ifndef RUN_TESTS_INSIDE_H
#define RUN_TESTS_INSIDE_H

#include "judge/observation.h"
#include "run/script.h"
#include "suite/plan.h"

// Adds the parts and the protocol's watch to what was `seen` of a script that passed or failed.
void tests_inside_read(Arena *arena, const Cell *cell, const Workspace *workspace,
                       const Script *script, const ScriptRun *run, Observation *seen);

#endif
