// The build cache's files. A build's key names a list of what it read; the key and the present
// state of those files together name its product. Every file appears whole, so runs may share it.
#ifndef CACHE_STORE_H
#define CACHE_STORE_H

#include "base/text.h"

#include <stdint.h>

typedef struct {
    Arena *arena;
    const char *folder;
    uint64_t key;
    Strings search; // folders in which a new file could hide one that the build read
} Store;

// A file's part in a key: an installed one by its time and size, any other by its bytes.
uint64_t store_hash_input(uint64_t hash, const char *path);

// Copies the product to `output`, if there is one for the inputs as they are now.
bool store_fetch(const Store *store, const char *output);

// Keeps `output`, unless an input has changed since `started`, a time of day.
void store_keep(const Store *store, const Strings *inputs, const char *output, double started);

// If it has grown, removes what was used longest ago until `folder` holds at most `limit` bytes.
void store_trim(const char *folder, double limit);

double store_now(void);

#endif
