// A sweep with --interrupt, which tries a sample of its checks plainly and under each event.
#ifndef SWEEP_EVENTS_H
#define SWEEP_EVENTS_H

#include "sweep/sweep.h"

bool sweep_is_interrupted(const Sweep *sweep); // its lane is aimed at a sample

// Leaves only those in the lot. Each event has the same share of every kind, with the largest. A
// cell of the matrix has only the first event.
void lot_take_for_events(const Sweep *sweep, Lot *lot);

bool check_is_interrupted(const Batches *batches, Check check);

// Whether enough instructions were hit. A program that fails under an event is a part that fails.
Watch sweep_interruption(const Sweep *sweep);

#endif
