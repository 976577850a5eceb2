#include "base/spool.h"

#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MEMORY_BUDGET = 8 << 20 };

static bool has_file(Spool *spool)
{
    if (spool->file)
        return true;
    spool->file = tmpfile();
    if (spool->file)
        fcntl(fileno(spool->file), F_SETFD, FD_CLOEXEC);
    return spool->file != NULL;
}

static bool write_to_file(Spool *spool, const char *text, size_t size)
{
    if (size >= INT_MAX || !has_file(spool))
        return false;
    return pwrite(fileno(spool->file), text, size, spool->filed) == (ssize_t)size;
}

Spooled spool_put(Arena *arena, Spool *spool, const char *text)
{
    size_t size = strlen(text);
    if (spool->held + size > MEMORY_BUDGET && write_to_file(spool, text, size)) {
        spool->filed += (off_t)size;
        return (Spooled){NULL, spool->filed - (off_t)size, (unsigned)size, fileno(spool->file)};
    }
    spool->held += size;
    return (Spooled){.text = copy(arena, text)};
}

const char *spool_get(Arena *arena, const Spooled *spooled)
{
    if (spooled->text)
        return spooled->text;
    char *text = arena_alloc(arena, spooled->size + 1);
    // As with no memory left: part of the program's own state is gone.
    if (pread(spooled->file, text, spooled->size, spooled->offset) != (ssize_t)spooled->size)
        abort();
    return text;
}

void spool_close(Spool *spool)
{
    if (spool->file)
        fclose(spool->file);
    *spool = (Spool){0};
}
