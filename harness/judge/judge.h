// From what was seen and what was expected, to verdicts. Nothing else gives a cell its status, and
// nothing here looks at a file, a process or the clock.
#ifndef JUDGE_JUDGE_H
#define JUDGE_JUDGE_H

#include "judge/expectation.h"
#include "judge/observation.h"

typedef struct {
    const char *name; // as in Part
    const Verdict *verdict;
    size_t failures; // among the runs of a repeat
} PartVerdict;

typedef struct {
    Verdict verdict; // the holder's
    PartVerdict *parts;
    size_t part_count;
    const Verdict *charged; // of the part to which the holder's own failure was charged; or NULL
    bool sums_parts;        // as in Observation
} Judgement;

// The parts' verdicts are in the order of the observation's parts. A holder whose own ending is good
// is BLOCKED by a part that failed, so that the failure counts once, unless it sums its parts: it
// then has the status of the worst of them.
Judgement judge(Arena *arena, const Observation *seen, const Expectations *expected);

// For a cell whose steps were not run, or could not be followed.
Verdict judge_skipped(const char *reason, Excuse excuse);
Verdict judge_untold(const char *reason);

// The verdict of the one part that was asked for, in place of its holder's.
Judgement judge_one_part(Arena *arena, const Judgement *whole, const char *name);

// How far a needed cell's status keeps others from running: 0 if not at all. And the verdict of a
// cell that it holds back, where `rung` is the cell that this status goes back to.
int judge_need_weight(Status status);
Verdict judge_held_back(Arena *arena, Verdict needed, const char *rung_name, Verdict rung);

// Whether ALLOW_RETRIES applies, and what `now` comes to as the try after `before`.
bool judge_may_retry(const Judgement *judgement);
Judgement judge_retry(Arena *arena, const Judgement *before, Judgement now);

// Adds one run of a repeat to `worst`, which starts zeroed. The holder and each part keep their worst
// verdict. True if the run has given the holder its verdict, or is the first with a charged part.
bool judge_repeat(Arena *arena, Judgement *worst, const Judgement *run);
// The verdict with its rate of failure.
Verdict judge_rate(Arena *arena, Verdict verdict, size_t failures, size_t runs);

#endif
