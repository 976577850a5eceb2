#include "ledger.h"

enum { SITE_COUNT = 1 << SITE_BITS, SLOT_COUNT = 2 * SITE_COUNT, RECENT_BITS = 17 };

// A key, and the site that it stands for, which is its own unless it closes a recursion.
static Site *sites;
static uint32_t *meanings;
static _Atomic uint32_t *slots, count;
static _Atomic uint64_t recent[1 << RECENT_BITS];

void sites_start(void)
{
    sites = allocate(SITE_COUNT * sizeof *sites);
    meanings = allocate(SITE_COUNT * sizeof *meanings);
    slots = allocate(SLOT_COUNT * sizeof *slots);
}

Site *site_numbered(uint32_t number)
{
    return &sites[number];
}

// A call that is among its own callers stands for that one, so recursion makes no new sites.
static uint32_t add_site(uint32_t caller, uint64_t address)
{
    uint32_t number = count < SITE_COUNT - 1 ? ++count : 0;
    if (!number || number >= SITE_COUNT)
        return 0;
    sites[number].address = address;
    sites[number].caller = caller;
    meanings[number] = number;
    for (uint32_t above = caller; above; above = sites[above].caller)
        if (sites[above].address == address)
            meanings[number] = above;
    return number;
}

// 0 if there is no room for another.
static uint32_t find_site(uint32_t caller, uint64_t address, uint64_t hash)
{
    for (uint32_t slot = (uint32_t)(hash >> 32) % SLOT_COUNT;; slot = (slot + 1) % SLOT_COUNT) {
        uint32_t number = slots[slot];
        if (!number) {
            uint32_t made = add_site(caller, address);
            if (!made || atomic_compare_exchange_strong(&slots[slot], &number, made))
                return meanings[made];
        }
        if (sites[number].address == address && sites[number].caller == caller)
            return meanings[number];
    }
}

uint32_t site_of_spot(uint32_t caller, Spot *spot)
{
    uint64_t cache = atomic_load_explicit(&spot->cache, memory_order_relaxed);
    if (cache && cache >> 32 == caller)
        return (uint32_t)cache;
    uint64_t hash = (spot->address * 0x9e3779b97f4a7c15U ^ caller) * 0xc2b2ae3d27d4eb4fU;
    // The whole table is far larger than the CPU's caches. An entry here has the rest of the hash.
    _Atomic uint64_t *near = &recent[hash >> (64 - RECENT_BITS)];
    uint64_t entry = atomic_load_explicit(near, memory_order_relaxed);
    uint64_t check = hash >> 6 << SITE_BITS;
    if ((entry ^ check) >> SITE_BITS) {
        entry = check | find_site(caller, spot->address, hash);
        atomic_store_explicit(near, entry, memory_order_relaxed);
    }
    uint32_t site = entry % SITE_COUNT;
    atomic_store_explicit(&spot->cache, (uint64_t)caller << 32 | site, memory_order_relaxed);
    return site;
}
