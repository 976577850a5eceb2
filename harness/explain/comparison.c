#include "explain/comparison.h"

enum { ENOUGH_CPUS = 2 };

static bool has_cpu(const Peer *peers, size_t count, long machine, bool passed)
{
    for (EACH(const Peer, peer, peers, count))
        if (peer->traits.machine == machine && peer->passed == passed)
            return true;
    return false;
}

Comparison comparison_make(const Evidence *evidence)
{
    Comparison comparison = {traits_make(evidence->arena, evidence->settings, evidence->features,
                                         evidence->route, (size_t)evidence->page_size),
                             .failing_cpus = 1};
    for (size_t i = 0; i < evidence->peer_count; i++) {
        const Peer *peer = &evidence->peers[i];
        if (has_cpu(evidence->peers, i, peer->traits.machine, peer->passed))
            continue;
        if (peer->passed)
            comparison.passing_cpus++;
        else if (peer->traits.machine != comparison.own.machine)
            comparison.failing_cpus++;
    }
    if (!comparison.passing_cpus || !comparison.own.machine)
        return comparison;
    for (Trait trait = 0; trait < TRAIT_COUNT; trait++) {
        comparison.fits[trait] = true;
        for (EACH(const Peer, peer, evidence->peers, evidence->peer_count))
            if (equal(peer->traits.of[trait], comparison.own.of[trait]) == peer->passed)
                comparison.fits[trait] = false;
    }
    // A trap in the program itself is seen directly, so only one in a child is left to infer.
    if (comparison.fits[TRAIT_DIVISION]) {
        Strings imports = evidence_imports(evidence);
        comparison.fits[TRAIT_DIVISION] = strings_have(&imports, "fork");
    }
    for (Trait trait = 0; trait < TRAIT_COUNT; trait++)
        comparison.fitting += comparison.fits[trait];
    return comparison;
}

size_t comparison_worth(const Evidence *evidence, const Comparison *comparison, const Traits *other)
{
    enum { SPLITS = 16, WANTED = 8, NEW_CPU = 2 };
    size_t distance = traits_distance(&comparison->own, other), shared = 0;
    if (!comparison->passing_cpus) {
        for (EACH(const Peer, peer, evidence->peers, evidence->peer_count))
            distance += traits_distance(&peer->traits, other);
        return distance;
    }
    for (Trait trait = 0; trait < TRAIT_COUNT; trait++)
        shared += comparison->fits[trait] && equal(comparison->own.of[trait], other->of[trait]);
    size_t differing = comparison->fitting - shared;
    bool is_new = other->machine != comparison->own.machine &&
                  !has_cpu(evidence->peers, evidence->peer_count, other->machine, !shared);
    bool wanted = (shared ? comparison->failing_cpus : comparison->passing_cpus) < ENOUGH_CPUS;
    // The sternest test of a trait is a target that has it and little else in common, or the reverse.
    size_t sternness = shared ? distance : TRAIT_COUNT - distance;
    if (!comparison->fitting)
        return 0;
    return SPLITS * (shared < differing ? shared : differing) +
           (size_t)WANTED * (wanted && is_new) + (size_t)NEW_CPU * is_new + sternness / 2 + 1;
}
