// A search from end to end: the ends are checked first and the answer last, and a case that turns
// out flakier than it seemed is searched again.
#ifndef BISECT_SOLVE_H
#define BISECT_SOLVE_H

#include "bisect/referee.h"

enum { SEARCH_ROUNDS = 4 };

// A state's key is its point in decimal, from 0 to `count`.
bool solve_ordered(Referee *referee, size_t count, Boundary *boundary);

// A state's key has a '1' or a '0' for each item.
// *exact says that every item was seen to be needed.
bool solve_subset(Referee *referee, size_t count, bool *chosen, bool *exact);

// Sets the referee's error after a last check that did not bear the answer out. False.
bool solve_failed(Referee *referee);

#endif
