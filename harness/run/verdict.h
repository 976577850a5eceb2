// From what a script did, and what was expected of it, to a status and a reason.
#ifndef RUN_VERDICT_H
#define RUN_VERDICT_H

#include "route/notes.h"
#include "run/cell.h"
#include "run/script.h"

// The notes and a timeout override the script's exit status.
Verdict verdict_of_script(Arena *arena, const ScriptRun *run, double timeout);

// A PASS or a FAIL, in the light of all that the case or its suite expects, and of its route.
void verdict_apply_expectations(Arena *arena, const Cell *cell, const Script *script,
                                const ScriptRun *run, double timeout, Verdict *verdict);

// A PASS or a FAIL, in the light of the case's XFAIL and TRAIT lines; and of the target's known failures.
void verdict_apply_xfail(Arena *arena, const Cell *cell, double timeout, Verdict *verdict);
void verdict_apply_known(Arena *arena, const Cell *cell, Verdict *verdict);

// For a cell that has passed under the audit.
void verdict_apply_audit(Arena *arena, const Workspace *workspace, Verdict *verdict);

#endif
