// The other targets on which a failed case can be tried at once: those that are set up and run on
// this machine.
#ifndef DIAGNOSE_PEERS_H
#define DIAGNOSE_PEERS_H

#include "diagnose/trial.h"
#include "evidence/evidence.h"

typedef struct {
    Lane lane;
    Traits traits;
    bool is_tried;
} PeerLane;

typedef struct {
    PeerLane *items;
    size_t count;
} PeerLanes;

PeerLanes peers_find(Arena *arena, const Laboratory *laboratory, const Cell *cell);

// `host` first, and then the one that would tell most. NULL if none would tell anything.
PeerLane *peers_choose(PeerLanes *peers, const Evidence *evidence);

// The cell's own target under qemu-user, for one that ran elsewhere. False if that is not set up.
bool peers_emulated_twin(Arena *arena, const Laboratory *laboratory, const Cell *cell, Lane *lane);

#endif
