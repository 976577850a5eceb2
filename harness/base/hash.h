// Keys for cached things, the same on every machine.
#ifndef BASE_HASH_H
#define BASE_HASH_H

#include <stddef.h>
#include <stdint.h>

// Each mixes more into `hash`; start from 0.
uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t size);
uint64_t hash_text(uint64_t hash, const char *text);
uint64_t hash_file(uint64_t hash, const char *path);   // its bytes, or the fact that it has none
uint64_t hash_folder(uint64_t hash, const char *path); // the names and bytes of all below it

#endif
