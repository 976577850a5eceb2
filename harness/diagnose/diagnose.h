// Finding out why a cell failed. Its script runs again with the failing step watched; the helpers
// of that step only record, and the rules are applied here. Experiments follow.
#ifndef DIAGNOSE_DIAGNOSE_H
#define DIAGNOSE_DIAGNOSE_H

#include "diagnose/trial.h"

// The work folder is left as the failure left it, and the recording that was explained stays in
// workspace->evidence. With no `laboratory` there are no experiments.
Diagnose diagnose;

// Runs nothing again, and so explains only a failed build, whose output is all its evidence.
Diagnose diagnose_builds;

// Only where the audit saw generated code break a rule, and then only for its origins.
Diagnose diagnose_breaches;

#endif
