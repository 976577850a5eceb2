// The other targets on which a failed case can be tried at once: those that are set up and run on
// this machine.
#ifndef DIAGNOSE_PEERS_H
#define DIAGNOSE_PEERS_H

#include "diagnose/trial.h"
#include "evidence/evidence.h"
#include "suite/experiment.h"

typedef struct {
    const char *name; // its target's, with the route if that is all that differs
    Lane lane;
    Traits traits;
    bool is_tried, has_passed;
} PeerLane;

typedef struct {
    PeerLane *items;
    size_t count;
} PeerLanes;

PeerLanes peers_find(Arena *arena, const Laboratory *laboratory, const Cell *cell);

// False if that target is none of them.
bool peers_one(Arena *arena, const Laboratory *laboratory, const Cell *cell, const char *target,
               Lane *lane);
// The lane of `host`, which may be `own`; or NULL.
const Lane *peers_host(const PeerLanes *peers, const Lane *own);

// `plain` with the remedy's change. False if that takes a variant which is not set up.
bool peers_changed(Arena *arena, const Laboratory *laboratory, const Lane *plain,
                   const Remedy *remedy, Lane *lane);

// `host` first, and then the one that would tell most. NULL if none would tell anything.
PeerLane *peers_choose(PeerLanes *peers, const Evidence *evidence);

// The cell's own target under qemu-user, for one that ran elsewhere. False if that is not set up.
bool peers_emulated_twin(Arena *arena, const Laboratory *laboratory, const Cell *cell, Lane *lane);

#endif
