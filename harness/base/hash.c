#include "base/hash.h"

#include "base/folder.h"
#include "base/path.h"

#include <stdio.h>
#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t size)
{
    return XXH3_64bits_withSeed(bytes, size, hash);
}

uint64_t hash_text(uint64_t hash, const char *text)
{
    return XXH3_64bits_withSeed(text, strlen(text), hash);
}

uint64_t hash_file(uint64_t hash, const char *path)
{
    FILE *file = is_special_file(path) ? NULL : fopen(path, "rb");
    if (!file)
        return hash_text(hash, "no such file");
    char chunk[65536];
    for (size_t got; (got = fread(chunk, 1, sizeof chunk, file));)
        hash = XXH3_64bits_withSeed(chunk, got, hash);
    fclose(file);
    return hash;
}

uint64_t hash_folder(uint64_t hash, const char *path)
{
    Arena scratch = {0};
    Strings files = {.arena = &scratch};
    folder_walk(path, &files);
    for (size_t i = 0; i < files.count; i++)
        hash = hash_file(hash_text(hash, files.items[i] + strlen(path)), files.items[i]);
    arena_free(&scratch);
    return hash;
}
