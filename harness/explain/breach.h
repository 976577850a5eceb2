// A breach that the audit found, as a cause.
#ifndef EXPLAIN_BREACH_H
#define EXPLAIN_BREACH_H

#include "evidence/audit.h"
#include "results/result.h"

// Its first sentence of evidence names the instruction and its function.
Cause breach_cause(Arena *arena, const Breach *breach);

#endif
