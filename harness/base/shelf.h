// Texts that are seldom read again. The first few MiB stay in memory; the rest go to a nameless
// temporary file, or stay as well if that cannot be written.
#ifndef BASE_SHELF_H
#define BASE_SHELF_H

#include "base/arena.h"

#include <stdio.h>
#include <sys/types.h>

// One that is all zeros is empty and ready.
typedef struct {
    FILE *file;
    off_t filed;
    size_t held;
} Shelf;

// Good until its shelf is closed.
typedef struct {
    const char *text; // NULL if it is in the file
    off_t offset;
    unsigned size;
    int file;
} Shelved;

Shelved shelf_put(Arena *arena, Shelf *shelf, const char *text);
const char *shelf_get(Arena *arena, const Shelved *shelved);
void shelf_close(Shelf *shelf);

#endif
