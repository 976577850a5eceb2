#include "diagnose/peers.h"

#include "base/path.h"
#include "explain/comparison.h"

static bool make_local_lane(Arena *arena, const Laboratory *laboratory, const Cell *cell,
                            const Definition *target, const LaneOptions *options, Lane *lane)
{
    Suite suite = *laboratory->suite;
    suite.arena = arena;
    if (target->problem ||
        !lane_make(&suite, target, cell->lane->label, options, lane, &(Error){0}))
        return false;
    if (lane->unavailable || !lane->route->runs_programs || lane->route->is_remote)
        return false;
    const char *prepared = lane_get(arena, lane, KEY_PREPARED);
    if (*prepared && !is_file(format(arena, "%s.done", prepared)))
        return false;
    return !cell_unsupported(arena, &(Cell){cell->subject, .lane = lane});
}

// What names a host, a compiler or a build of the runtime is for the cell's own target alone.
static LaneOptions shared_options(const LaneOptions *given)
{
    return (LaneOptions){.features = given->features,
                         .cflags = given->cflags,
                         .memory_limit = given->memory_limit,
                         .folder_limit = given->folder_limit};
}

PeerLanes peers_find(Arena *arena, const Laboratory *laboratory, const Cell *cell)
{
    const Suite *suite = laboratory->suite;
    LaneOptions options = shared_options(laboratory->options);
    PeerLanes peers = {0};
    for (EACH(const Definition, target, suite->targets.items, suite->targets.count)) {
        Lane lane;
        if (equal(target->name, cell->lane->target->name) ||
            !make_local_lane(arena, laboratory, cell, target, &options, &lane))
            continue;
        *APPEND(arena, peers.items, peers.count) = (PeerLane){
            lane, .traits = traits_make(arena, &lane.settings, &lane.features, lane.route, 0)};
    }
    return peers;
}

PeerLane *peers_choose(PeerLanes *peers, const Evidence *evidence)
{
    Comparison comparison = comparison_make(evidence);
    PeerLane *best = NULL;
    size_t most = 0;
    for (EACH(PeerLane, peer, peers->items, peers->count)) {
        if (peer->is_tried)
            continue;
        if (equal(peer->lane.target->name, "host"))
            return peer;
        // The stand-in lacks much of a C library, and is slow to build for.
        size_t worth = peer->lane.route->has_own_loader
                           ? 0
                           : comparison_worth(evidence, &comparison, &peer->traits);
        if (worth > most) {
            best = peer;
            most = worth;
        }
    }
    return best;
}

bool peers_emulated_twin(Arena *arena, const Laboratory *laboratory, const Cell *cell, Lane *lane)
{
    LaneOptions options = shared_options(laboratory->options);
    options.route = "qemu-user";
    options.runtime_roots = laboratory->options->runtime_roots;
    return make_local_lane(arena, laboratory, cell, cell->lane->target, &options, lane);
}
