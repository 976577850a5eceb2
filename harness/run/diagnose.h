// Finding out why a cell failed. Its script runs again with the failing step watched; the helpers
// of that step only record, and the rules are applied here. Experiments follow.
#ifndef RUN_DIAGNOSE_H
#define RUN_DIAGNOSE_H

#include "run/trial.h"

// Fills in verdict->explanation. The work folder is left as the failure left it, and the recording
// that was explained stays in workspace->evidence. With no `laboratory` there are no experiments.
void diagnose(Arena *arena, const FailedCell *failed, const Script *script,
              const Laboratory *laboratory, Verdict *verdict);

#endif
