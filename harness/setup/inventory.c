#include "setup/inventory.h"

#include "base/file.h"
#include "base/folder.h"
#include "base/hash.h"
#include "base/path.h"

#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>

enum { SIZE_LIMIT = 256 << 20, HASH_DIGITS = 16 };

// An entry is a stamp, a sum, a name and a NUL. An unchanged stamp spares reading the file.
enum { SUM_AT = HASH_DIGITS, NAME_AT = 2 * HASH_DIGITS };

// Python rewrites its compiled files as it runs.
static const char python_cache[] = "__pycache__";

static const char *stamp_of(Arena *arena, const struct stat *status)
{
    intmax_t fields[] = {(intmax_t)status->st_ino, status->st_size, status->st_mode,
                         status->st_ctim.tv_sec, status->st_ctim.tv_nsec};
    return format(arena, "%016" PRIx64, hash_bytes(0, fields, sizeof fields));
}

static const char *sum_of(Arena *arena, const char *path, const struct stat *status)
{
    const char *target = path_read_link(arena, path);
    uint64_t sum = hash_text(status->st_mode & (S_IFMT | S_IRUSR | S_IXUSR), text_or(target, ""));
    if (S_ISREG(status->st_mode))
        sum = hash_file(sum, path);
    return format(arena, "%016" PRIx64, sum);
}

static void write_entries(FILE *stream, const char *top, const char *folder, bool descend)
{
    Arena scratch = {0};
    Strings names = folder_list(&scratch, folder);
    for (size_t i = 0; i < names.count; i++) {
        const char *path = path_join(&scratch, folder, names.items[i]);
        struct stat status;
        if (equal(names.items[i], python_cache) || lstat(path, &status) != 0)
            continue;
        fprintf(stream, "%s%s%s%c", stamp_of(&scratch, &status), sum_of(&scratch, path, &status),
                path_below(path, top), 0);
        if (descend && S_ISDIR(status.st_mode))
            write_entries(stream, top, path, true);
    }
    arena_free(&scratch);
}

bool inventory_write(const char *folder, const char *mark, bool has_own_cache, Error *error)
{
    Arena scratch = {0};
    WholeFile file;
    bool good = whole_file_open(&scratch, &file, mark, error);
    if (good) {
        write_entries(file.stream, folder, folder, !has_own_cache);
        good = whole_file_commit(&file, error);
    }
    arena_free(&scratch);
    return good;
}

static bool is_as_recorded(Arena *arena, const char *path, const char *entry)
{
    struct stat status;
    if (lstat(path, &status) != 0)
        return false;
    return starts_with(entry, stamp_of(arena, &status)) ||
           starts_with(entry + SUM_AT, sum_of(arena, path, &status));
}

const char *inventory_find_damage(Arena *arena, const char *folder, const char *mark)
{
    Arena scratch = {0};
    size_t size = 0;
    const char *record = file_read(&scratch, mark, SIZE_LIMIT, &size, &(Error){0});
    const char *damaged = record ? NULL : mark;
    for (size_t at = 0; record && !damaged && at < size; at += strlen(record + at) + 1) {
        const char *entry = record + at;
        const char *path =
            strlen(entry) > NAME_AT ? path_join(&scratch, folder, entry + NAME_AT) : NULL;
        if (!path)
            damaged = mark;
        else if (!is_as_recorded(&scratch, path, entry))
            damaged = copy(arena, path);
    }
    arena_free(&scratch);
    return damaged;
}
