// The record of what a folder in the cache held when it was made, by which damage is noticed.
#ifndef SETUP_INVENTORY_H
#define SETUP_INVENTORY_H

#include "base/error.h"

// Writes the record of `folder` to the file `mark`, whole or not at all. With `has_own_cache`, its
// subfolders are a tool's to change, and only the files directly in it are recorded.
bool inventory_write(const char *folder, const char *mark, bool has_own_cache, Error *error);

// The first recorded path that is missing or has changed, or `mark` if that is damaged; else NULL.
// What has been added does not count.
const char *inventory_find_damage(Arena *arena, const char *folder, const char *mark);

#endif
