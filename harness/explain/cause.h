// From evidence to a cause. docs/causes.md describes each.
#ifndef EXPLAIN_CAUSE_H
#define EXPLAIN_CAUSE_H

#include "evidence/evidence.h"
#include "results/result.h"

// False if no rule holds: a wrong cause is worse than none. The threads must have their frames.
bool cause_find(Evidence *evidence, Cause *cause);

#endif
