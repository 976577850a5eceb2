// A runtime may emit its code into a buffer, patch it, and copy it to where it runs. So a copy passes
// a byte's writer on, and a store that changes what it has just read adds a second writer.
#include "ledger.h"

#include <string.h>

enum { NEARBY = 64, PATCH_REACH = 8 };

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
    size_t place = traffic->load_count++ % LOADS_KEPT;
    traffic->loads[place] = load;
    if (load.address % 4096 <= 4096 - sizeof load.value)
        memcpy(traffic->sources[place], byte_at(load.address), sizeof traffic->sources[place]);
    else
        for (size_t i = 0; i < load.size; i++)
            traffic->sources[place][i] = *byte_at(load.address + i);
}

// The bytes as they were when that value was last loaded from there; NULL if it has not been of late.
static const Byte *find_loaded(const Traffic *traffic, uint64_t address, const Access *like)
{
    for (unsigned age = 1; age <= LOADS_KEPT; age++) {
        size_t place = (traffic->load_count - age) % LOADS_KEPT;
        const Access *load = &traffic->loads[place];
        if (load->address == address && load->value == like->value && load->size == like->size)
            return traffic->sources[place];
    }
    return NULL;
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
            find_loaded(traffic, before->address - distance, before))
            return distance;
    }
    return 0;
}

// False if what lies that far away is not what was stored. A byte that has no writer fits any.
static bool pass_on(const Traffic *traffic, const Access *store)
{
    uint64_t from = store->address - traffic->distance;
    const Byte *loaded = find_loaded(traffic, from, store);
    Byte sources[sizeof store->value];
    for (size_t i = 0; i < store->size; i++) {
        sources[i] = loaded ? loaded[i] : *byte_at(from + i);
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
    if (!traffic->distance || !pass_on(traffic, &store)) {
        traffic->distance = find_distance(traffic, &store);
        if (traffic->distance) {
            pass_on(traffic, &traffic->store);
            pass_on(traffic, &store);
        }
    }
    traffic->store = store;
}

void writers_note_move(uint64_t from, uint64_t to, uint64_t size)
{
    enum { PAGE = 4096, LARGEST = 64 << 20 };
    for (uint64_t at = 0; at < size && size <= LARGEST; at += PAGE)
        memcpy(byte_at(to + at), byte_at(from + at), PAGE * sizeof(Byte));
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
    for (size_t i = 0; i < size; i++)
        if (byte_at(address + i)->value != bytes[i])
            return false;
    for (size_t i = 0; i < size; i++) {
        add_writer(sites, byte_at(address + i)->writer);
        add_writer(sites, byte_at(address + i)->patcher);
    }
    return sites[0] != 0;
}
