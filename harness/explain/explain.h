// Evidence in, explanation out.
#ifndef EXPLAIN_EXPLAIN_H
#define EXPLAIN_EXPLAIN_H

#include "evidence/evidence.h"
#include "results/result.h"

// `thorough` is as for unwind().
Explanation explain(Evidence *evidence, bool thorough);

#endif
