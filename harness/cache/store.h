// The build cache's files. An entry is one file, named for its command: the inputs of that command
// as they were, all that it wrote, and a checksum. It appears whole, so runs may share the cache.
#ifndef CACHE_STORE_H
#define CACHE_STORE_H

#include "cache/footprint.h"

typedef struct {
    Arena *arena;
    const char *folder;
    uint64_t key;
    const char *work;
} Store;

// Puts the products in the work folder, if the entry is sound and every input is as it was.
bool store_fetch(const Store *store);

// `products` are relative to the work folder. Does nothing if one cannot be kept.
void store_keep(const Store *store, const Footprint *footprint, const Strings *products);

// If it has grown, removes what was used longest ago until `folder` holds at most `limit` bytes.
void store_trim(const char *folder, double limit);

#endif
