// Evidence in, explanation out.
#ifndef EXPLAIN_EXPLAIN_H
#define EXPLAIN_EXPLAIN_H

#include "explain/evidence.h"

// An object for the caller to own, with the keys of a cell that docs/results.md describes: `cause`
// where a rule holds, and `evidence`. `thorough` is as for unwind().
json_t *explain(Evidence *evidence, bool thorough);

#endif
