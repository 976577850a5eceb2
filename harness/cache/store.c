#include "cache/store.h"

#include "base/file.h"
#include "base/folder.h"
#include "base/hash.h"
#include "base/path.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum { PRODUCT_LIMIT = 256 << 20, LIST_LIMIT = 16 << 20, BLOCK = 4096 };

static const char grown_mark[] = "grown";

static double seconds_of(struct timespec time)
{
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

double store_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return seconds_of(now);
}

uint64_t store_hash_input(uint64_t hash, const char *path)
{
    struct stat status;
    char stamp[96];
    if (stat(path, &status) != 0)
        return hash_text(hash, "absent");
    if (!starts_with(path, "/usr/") && !starts_with(path, "/lib/") && status.st_size < 4 << 20)
        return hash_file(hash, path);
    snprintf(stamp, sizeof stamp, "%jx %jx %.9f", (uintmax_t)status.st_ino,
             (uintmax_t)status.st_size, seconds_of(status.st_ctim));
    return hash_text(hash, stamp);
}

static const char *entry_path(const Store *store, uint64_t hash, const char *kind)
{
    return format(store->arena, "%s/%016" PRIx64 ".%s", store->folder, hash, kind);
}

// <sys/x.h> would be hidden by a new x.h, or by a new sys/x.h, in a folder that is searched.
static uint64_t hash_hiders(const Store *store, uint64_t hash, const char *path)
{
    const char *name = path_name(path), *longer = name - (name > path);
    while (longer > path && longer[-1] != '/')
        longer--;
    for (size_t i = 0; i < store->search.count * 2; i++) {
        const char *hider =
            path_join(store->arena, store->search.items[i / 2], i % 2 ? longer : name);
        hash = hash_text(hash, access(hider, F_OK) == 0 ? "there" : "");
    }
    return hash;
}

static const char *product_path(const Store *store, const Strings *inputs)
{
    uint64_t hash = store->key;
    for (size_t i = 0; i < inputs->count; i++)
        hash = hash_hiders(store,
                           store_hash_input(hash_text(hash, inputs->items[i]), inputs->items[i]),
                           inputs->items[i]);
    return entry_path(store, hash, "product");
}

static bool copy_file(Arena *arena, const char *from, const char *to)
{
    struct stat status;
    size_t size;
    Error ignored;
    const char *bytes =
        stat(from, &status) == 0 ? file_read(arena, from, PRODUCT_LIMIT, &size, &ignored) : NULL;
    const char *draft = format(arena, "%s.%ld.part", to, (long)getpid());
    if (bytes && file_write(draft, bytes, size, &ignored) &&
        chmod(draft, status.st_mode & 0777) == 0 && rename(draft, to) == 0)
        return true;
    unlink(draft);
    return false;
}

bool store_fetch(const Store *store, const char *output)
{
    const char *list = entry_path(store, store->key, "inputs");
    const char *text = file_read(store->arena, list, LIST_LIMIT, NULL, &(Error){0});
    Strings inputs = split(store->arena, text, "\n");
    const char *product = text ? product_path(store, &inputs) : NULL;
    if (!product || !copy_file(store->arena, product, output))
        return false;
    utimensat(AT_FDCWD, list, NULL, 0);
    utimensat(AT_FDCWD, product, NULL, 0);
    return true;
}

void store_keep(const Store *store, const Strings *inputs, const char *output, double started)
{
    struct stat status;
    WholeFile list;
    Error ignored;
    const char *product = product_path(store, inputs);
    for (size_t i = 0; i < inputs->count; i++)
        if (stat(inputs->items[i], &status) != 0 || seconds_of(status.st_ctim) > started)
            return;
    if (!folder_make(store->folder, &ignored) || !copy_file(store->arena, output, product) ||
        !whole_file_open(store->arena, &list, entry_path(store, store->key, "inputs"), &ignored))
        return;
    fputs(strings_join(store->arena, inputs, "\n"), list.stream);
    whole_file_commit(&list, &ignored);
    file_append(path_join(store->arena, store->folder, grown_mark), "");
}

typedef struct {
    const char *path;
    double used, size;
} Kept;

static int newest_first(const void *a, const void *b)
{
    double difference = ((const Kept *)b)->used - ((const Kept *)a)->used;
    return (difference > 0) - (difference < 0);
}

void store_trim(const char *folder, double limit)
{
    Arena scratch = {0};
    Strings files = {.arena = &scratch};
    if (unlink(path_join(&scratch, folder, grown_mark)) == 0)
        folder_walk(folder, &files);
    Kept *kept = arena_alloc(&scratch, (files.count + 1) * sizeof *kept);
    for (size_t i = 0; i < files.count; i++) {
        struct stat status = {0};
        stat(files.items[i], &status);
        kept[i] =
            (Kept){files.items[i], seconds_of(status.st_mtim), (double)status.st_size + BLOCK};
    }
    qsort(kept, files.count, sizeof *kept, newest_first);
    for (size_t i = 0; i < files.count; i++)
        if ((limit -= kept[i].size) < 0)
            unlink(kept[i].path);
    arena_free(&scratch);
}
