// A runtime may emit its code into a buffer, patch it, and copy it to where it runs. So a copy passes
// a byte's writer on, and a store that changes what it has just read adds a second writer.
#include "ledger.h"

#include <string.h>

enum { NEARBY = 64, PATCH_REACH = 8 };

// The value shows whether something unseen, such as the kernel, has written there since.
typedef struct {
    uint64_t value : 8, writer : SITE_BITS, patcher : SITE_BITS;
} Byte;

static Shadow shadow;

static Byte *byte_at(uint64_t address)
{
    return shadow_at(shadow, address, 1, sizeof(Byte));
}

static unsigned char byte_of(const Access *access, size_t place)
{
    return ((const unsigned char *)&access->value)[place];
}

void writers_note_load(Traffic *traffic, Access load)
{
    traffic->loads[traffic->load_count++ % LOADS_KEPT] = load;
}

static bool has_loaded(const Traffic *traffic, uint64_t address, const Access *like)
{
    for (const Access *load = traffic->loads; load < traffic->loads + LOADS_KEPT; load++)
        if (load->address == address && load->value == like->value && load->size == like->size)
            return true;
    return false;
}

// Two stores near each other, each of what was loaded the same distance away, are a copy.
static uint64_t find_distance(const Traffic *traffic, const Access *store)
{
    const Access *before = &traffic->store;
    if (!before->size || before->address == store->address ||
        store->address - before->address + NEARBY > (uint64_t)2 * NEARBY)
        return 0;
    for (unsigned age = 1; age <= LOADS_KEPT; age++) {
        const Access *load = &traffic->loads[(traffic->load_count - age) % LOADS_KEPT];
        uint64_t distance = store->address - load->address;
        if (load->value == store->value && load->size == store->size &&
            has_loaded(traffic, before->address - distance, before))
            return distance;
    }
    return 0;
}

// False if what lies that far away is not what was stored. A byte that has no writer fits any.
static bool pass_on(const Access *store, uint64_t distance)
{
    Byte sources[sizeof store->value];
    for (size_t i = 0; i < store->size; i++) {
        sources[i] = *byte_at(store->address - distance + i);
        if (sources[i].writer && sources[i].value != byte_of(store, i))
            return false;
    }
    for (size_t i = 0; i < store->size; i++)
        if (sources[i].writer)
            *byte_at(store->address + i) = sources[i];
    return true;
}

static bool is_patch(const Traffic *traffic, const Access *store, const Byte *first)
{
    for (unsigned age = 1; age <= PATCH_REACH && first->writer; age++) {
        const Access *load = &traffic->loads[(traffic->load_count - age) % LOADS_KEPT];
        if (load->address == store->address)
            return first->value == byte_of(load, 0);
    }
    return false;
}

void writers_note_store(Traffic *traffic, Access store, uint32_t site)
{
    Byte *byte = byte_at(store.address);
    bool patches = is_patch(traffic, &store, byte);
    for (size_t i = 0; i < store.size; i++, byte++) {
        if (i && (store.address + i) % 4096 == 0)
            byte = byte_at(store.address + i);
        *byte = patches ? (Byte){byte_of(&store, i), byte->writer, site}
                        : (Byte){byte_of(&store, i), site, 0};
    }
    if (!traffic->distance || !pass_on(&store, traffic->distance)) {
        traffic->distance = find_distance(traffic, &store);
        if (traffic->distance) {
            pass_on(&traffic->store, traffic->distance);
            pass_on(&store, traffic->distance);
        }
    }
    traffic->store = store;
}

static void add_writer(uint32_t sites[MOST_WRITERS], uint32_t site)
{
    size_t place = 0;
    while (place < MOST_WRITERS && sites[place] && sites[place] != site)
        place++;
    if (place < MOST_WRITERS)
        sites[place] = site;
}

bool writers_find(uint64_t address, const unsigned char *bytes, size_t size,
                  uint32_t sites[MOST_WRITERS])
{
    for (size_t i = 0; i < size; i++) {
        const Byte *byte = byte_at(address + i);
        if (byte->value == bytes[i]) {
            add_writer(sites, byte->writer);
            add_writer(sites, byte->patcher);
        }
    }
    return sites[0] != 0;
}
