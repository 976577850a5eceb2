// Diagnosing like failures once. Two cells of a lane may be alike if they printed the same, and either
// faulted at the same instruction of the same function, or ran the very same code. They are alike once
// the experiment that decided the first one's diagnosis has come out the same for the other.
#ifndef DIAGNOSE_ALIKE_H
#define DIAGNOSE_ALIKE_H

#include "diagnose/investigate.h"
#include "evidence/evidence.h"

typedef struct {
    const FailedCell *failed;
    Arena *arena;
    const char
        *path; // of the first one's diagnosis; NULL if this failure has nothing to know it by
    int lock;
} Likeness;

// Waits while another worker diagnoses a like failure.
Likeness likeness_open(const Laboratory *laboratory, const FailedCell *failed,
                       const Evidence *evidence);
// False if this is the first of its kind, or if that one's diagnosis does not hold for it.
bool likeness_recall(Likeness *likeness, const Laboratory *laboratory, Evidence *evidence,
                     Explanation *explanation);
void likeness_remember(const Likeness *likeness, const Explanation *explanation, Proof proof);
void likeness_close(Likeness *likeness);

#endif
