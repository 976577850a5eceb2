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

bool peers_one(Arena *arena, const Laboratory *laboratory, const Cell *cell, const char *target,
               Lane *lane)
{
    const Suite *suite = laboratory->suite;
    LaneOptions options = shared_options(laboratory->options);
    for (EACH(const Definition, each, suite->targets.items, suite->targets.count))
        if (equal(each->name, target) && each != cell->lane->target)
            return make_local_lane(arena, laboratory, cell, each, &options, lane);
    return false;
}

static void add_peer(Arena *arena, PeerLanes *peers, const char *name, const Lane *lane)
{
    *APPEND(arena, peers->items, peers->count) =
        (PeerLane){name, *lane,
                   .traits = traits_make(arena, &lane->settings, &lane->features, lane->route, 0)};
}

PeerLanes peers_find(Arena *arena, const Laboratory *laboratory, const Cell *cell)
{
    const Suite *suite = laboratory->suite;
    PeerLanes peers = {0};
    Lane lane;
    for (EACH(const Definition, target, suite->targets.items, suite->targets.count))
        if (peers_one(arena, laboratory, cell, target->name, &lane))
            add_peer(arena, &peers, target->name, &lane);
    if (cell->lane->route->is_remote && peers_emulated_twin(arena, laboratory, cell, &lane))
        add_peer(arena, &peers, format(arena, "%s (%s)", lane.target->name, lane.route->name),
                 &lane);
    return peers;
}

const Lane *peers_host(const PeerLanes *peers, const Lane *own)
{
    for (EACH(const PeerLane, peer, peers->items, peers->count))
        if (equal(peer->name, "host"))
            return &peer->lane;
    return own->route->is_native ? own : NULL;
}

bool peers_changed(Arena *arena, const Laboratory *laboratory, const Lane *plain,
                   const Remedy *remedy, Lane *lane)
{
    *lane = lane_with_remedy(arena, plain, remedy);
    if (!remedy->variant)
        return true;
    // Only the compiler is taken from the variant, so that the case keeps its own flags.
    Suite suite = *laboratory->suite;
    LaneOptions options = shared_options(laboratory->options);
    Lane other;
    suite.arena = arena;
    options.route = plain->route->name;
    const char *label = format(arena, "%s:%s", plain->runtime->name, remedy->variant);
    if (!lane_make(&suite, plain->target, label, &options, &other, &(Error){0}) ||
        other.unavailable)
        return false;
    const char *compiler = lane_get(arena, &other, KEY_CC);
    settings_set(arena, &lane->settings, KEY_CC, compiler);
    return remedy->reports || !equal(compiler, lane_get(arena, plain, KEY_CC));
}

PeerLane *peers_choose(PeerLanes *peers, const Evidence *evidence)
{
    Comparison comparison = comparison_make(evidence);
    PeerLane *best = NULL;
    size_t most = 0;
    for (EACH(PeerLane, peer, peers->items, peers->count)) {
        if (peer->is_tried)
            continue;
        if (equal(peer->name, "host"))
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
