#include "base/shelf.h"

#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MEMORY_BUDGET = 8 << 20 };

static bool has_file(Shelf *shelf)
{
    if (!shelf->file && (shelf->file = tmpfile()))
        fcntl(fileno(shelf->file), F_SETFD, FD_CLOEXEC);
    return shelf->file != NULL;
}

Shelved shelf_put(Arena *arena, Shelf *shelf, const char *text)
{
    size_t size = strlen(text);
    if (shelf->held + size > MEMORY_BUDGET && size < INT_MAX && has_file(shelf) &&
        pwrite(fileno(shelf->file), text, size, shelf->filed) == (ssize_t)size) {
        shelf->filed += (off_t)size;
        return (Shelved){NULL, shelf->filed - (off_t)size, (unsigned)size, fileno(shelf->file)};
    }
    shelf->held += size;
    return (Shelved){.text = copy(arena, text)};
}

const char *shelf_get(Arena *arena, const Shelved *shelved)
{
    if (shelved->text)
        return shelved->text;
    char *text = arena_alloc(arena, shelved->size + 1);
    // As with no memory left: part of the program's own state is gone.
    if (pread(shelved->file, text, shelved->size, shelved->offset) != (ssize_t)shelved->size)
        abort();
    return text;
}

void shelf_close(Shelf *shelf)
{
    if (shelf->file)
        fclose(shelf->file);
    *shelf = (Shelf){0};
}
