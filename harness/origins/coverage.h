// Which lines of a runtime's back end ran.
#ifndef ORIGINS_COVERAGE_H
#define ORIGINS_COVERAGE_H

#include "base/json.h"
#include "plugin/coverage_map.h"
#include "suite/plan.h"

#define COVERAGE_FILE "coverage.lcov"

// Writes COVERAGE_FILE in the run's folder. Each lane of `about` whose coverage was asked for gets
// the key "coverage", and what could not be had is added to its "unmet".
bool coverage_finish(const Plan *plan, const char *folder, json_t *about, Error *error);

// `firsts` is the text of COVERAGE_FIRSTS. Says for each of `count` programs whether it was the first
// to run some code of the back end.
bool *coverage_pioneers(Arena *arena, const Lane *lane, const char *firsts, size_t count);

#endif
