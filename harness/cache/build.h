// What a C compiler's command reads and writes, as far as the build cache must know.
#ifndef CACHE_BUILD_H
#define CACHE_BUILD_H

#include "cache/store.h"

typedef struct {
    const char *output;
    Strings sources, named; // `named`: every file that the arguments name
    bool links;
    Store store;
} Build;

// Fills `build` in, and mixes the command into its store's key. The first `compiler_words` are the
// compiler itself. False if this is not a build to keep.
bool build_read(Arena *arena, const Strings *words, size_t compiler_words, Build *build);

// Each adds the files in a list, from -MD or from --dependency-file, and removes the list.
bool build_list_headers(Arena *arena, const char *list, Strings *inputs);
bool build_list_libraries(Arena *arena, const char *list, Strings *inputs);

#endif
