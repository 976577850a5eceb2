// Finding out why a cell failed. Its script runs again with the failing step watched; the helpers
// of that step only record, and the rules are applied here.
#ifndef RUN_DIAGNOSE_H
#define RUN_DIAGNOSE_H

#include "results/result.h"
#include "run/script.h"

// Fills in verdict->explanation. The work folder is left as the failure left it, and the recording
// that was explained stays in workspace->evidence.
void diagnose(Arena *arena, const Workspace *workspace, const Script *script, double timeout,
              Verdict *verdict);

#endif
