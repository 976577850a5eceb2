// The experiments on a failed cell, in the order of what they are likely to tell, for as long as the
// lane's `experiment-seconds` last. docs/causes.md describes them.
#ifndef DIAGNOSE_INVESTIGATE_H
#define DIAGNOSE_INVESTIGATE_H

#include "diagnose/trial.h"
#include "evidence/evidence.h"

// Adds to the evidence, and brings the explanation's cause, suspects and experiments up to date.
void investigate(const Laboratory *laboratory, const FailedCell *failed, Evidence *evidence,
                 Explanation *explanation);

#endif
