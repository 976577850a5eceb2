// The experiments on a failed cell, for as long as the lane's `experiment-runs` last. docs/causes.md
// describes them.
#ifndef DIAGNOSE_INVESTIGATE_H
#define DIAGNOSE_INVESTIGATE_H

#include "diagnose/trial.h"
#include "evidence/evidence.h"

// The one experiment on which a diagnosis rests.
typedef enum {
    PROOF_NONE, // no one does
    PROOF_RULES,
    PROOF_AUDIT,
    PROOF_CURE,
    PROOF_CHECKER,
    PROOF_EVERYWHERE, // it fails alike on another target, and nothing more was found
} ProofKind;

typedef struct {
    ProofKind kind;
    const char *name; // of the remedy, the checker or the target
} Proof;

// Adds to the evidence, and brings the explanation's cause, suspects and experiments up to date.
// `so_far` counts the runs that the unchanged case has had.
Proof investigate(const Laboratory *laboratory, const FailedCell *failed, Rate so_far,
                  Evidence *evidence, Explanation *explanation);

// Whether a like failure's proof holds for this one too. `explanation` is that failure's, and gets
// this one's own evidence for its cause.
bool investigate_confirm(const Laboratory *laboratory, const FailedCell *failed, Proof proof,
                         Evidence *evidence, Explanation *explanation);

#endif
