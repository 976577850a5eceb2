// What a build depended on and what it left behind, gathered from the paths that it touched.
#ifndef CACHE_FOOTPRINT_H
#define CACHE_FOOTPRINT_H

#include "base/json.h"
#include "cache/trace.h"

#include <stdint.h>

// A path in the work folder is kept relative to that, so that it holds in any cell's.
typedef struct {
    const char *path;
    bool listed;    // its names were read
    uint64_t state; // from path_state(), just before the build first touched it
} Input;

// Set the first seven and `reads_search_path`, and zero the rest.
typedef struct {
    Arena *arena;
    const char *work;
    const char *cell;           // the folder above it
    const char *own_cache;      // a folder that is the compiler's own business; or ""
    const char *real_own_cache; // the same, without links
    Strings shipped;            // the folders of bringup's own programs, which only search PATH
    Strings made;               // gets the new paths that the build wrote in the work folder

    Input *inputs;
    size_t input_count;
    bool is_unknown;        // the paths do not tell all that it did
    bool reads_search_path; // it may do more with PATH than look for programs
    json_t *touched;        // for each path, what has been noted of it
} Footprint;

void footprint_observe(void *footprint, Touch touch, const char *path); // a TraceObserver

// Call once the build has ended. False if it cannot be repeated from its footprint; otherwise
// `products` are the paths in the work folder that it changed, relative to that.
bool footprint_finish(Footprint *footprint, Strings *products);

bool asks_the_time(const char *text); // it names __TIME__, or a macro like it

// A hash of all that a build can learn of a path: whether it exists, where it links to, its mode,
// its bytes, and if `listed` its names.
uint64_t path_state(const char *work, const char *path, bool listed);

#endif
