// What a build owes to PATH: which files the names that it looked for there lead to. So a PATH that
// has only gained or lost other programs still finds its builds.
#ifndef CACHE_SEARCH_PATH_H
#define CACHE_SEARCH_PATH_H

#include "cache/footprint.h"

// Stands among the names for PATH's very text.
#define WHOLE_SEARCH_PATH ""

// The names that the build looked for in PATH's folders.
Strings search_path_names(const Footprint *footprint);

// A hash of each file of that name along today's PATH, in order.
uint64_t search_path_state(Arena *arena, const char *name);

bool reads_search_path(const char *text); // it is shell code that expands PATH

// Whether a program of the user's might. Only a script can be seen not to: it neither names PATH nor
// lists its variables.
bool may_read_search_path(const char *program);

#endif
