// Texts that are seldom read again. The first few MiB stay in memory; the rest go to a nameless
// temporary file, or stay as well if that cannot be written.
#ifndef BASE_SPOOL_H
#define BASE_SPOOL_H

#include "base/arena.h"

#include <stdio.h>
#include <sys/types.h>

// One that is all zeros is empty and ready.
typedef struct {
    FILE *file;
    off_t filed;
    size_t held;
} Spool;

// Good until its spool is closed.
typedef struct {
    const char *text; // NULL if it is in the file
    off_t offset;
    unsigned size;
    int file;
} Spooled;

Spooled spool_put(Arena *arena, Spool *spool, const char *text);
const char *spool_get(Arena *arena, const Spooled *spooled);
void spool_close(Spool *spool);

#endif
