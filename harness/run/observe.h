// Putting together what one run of a cell's script showed.
#ifndef RUN_OBSERVE_H
#define RUN_OBSERVE_H

#include "judge/observation.h"
#include "run/script.h"
#include "suite/plan.h"

// If the audit saw a breach, `breach` is set to it.
Observation observe_script(Arena *arena, const Cell *cell, const Workspace *workspace,
                           const Script *script, const ScriptRun *run, double timeout,
                           Cause *breach);

// What the audit saw of the programs that have run in the workspace, if it was on.
Watch observe_audit(Arena *arena, const Workspace *workspace, Cause *breach);

#endif
