#include "cache/store.h"

#include "base/file.h"
#include "base/folder.h"
#include "base/hash.h"
#include "base/path.h"
#include "cache/search_path.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { ENTRY_LIMIT = 256 << 20, BLOCK = 4096 };

static const char grown_mark[] = "grown";

// An entry is a series of items, and then the hash of their bytes. Each item is this, then its
// path with a NUL, and for a file or a link `value` bytes.
typedef enum {
    ITEM_INPUT,
    ITEM_LISTED_INPUT,
    ITEM_FILE,
    ITEM_LINK,
    ITEM_FOLDER,
    ITEM_REMOVED,
    ITEM_SEARCH // its path is a name, as search_path_state() takes it
} ItemKind;

typedef struct {
    uint32_t kind, mode;
    uint64_t value; // an input's state, or a product's size
} ItemHeader;

typedef struct {
    ItemHeader header;
    const char *path, *bytes;
} Item;

static const char *entry_path(const Store *store)
{
    return format(store->arena, "%s/%016" PRIx64 ".build", store->folder, store->key);
}

static bool has_bytes(const ItemHeader *header)
{
    return header->kind == ITEM_FILE || header->kind == ITEM_LINK;
}

// The entry has passed its checksum.
static Item take_item(const char **at)
{
    Item item;
    memcpy(&item.header, *at, sizeof item.header);
    item.path = *at + sizeof item.header;
    item.bytes = item.path + strlen(item.path) + 1;
    *at = item.bytes + (has_bytes(&item.header) ? item.header.value : 0);
    return item;
}

static bool restore(const Store *store, const Item *item)
{
    const char *path = path_join(store->arena, store->work, item->path);
    if (item->header.kind == ITEM_FOLDER)
        return folder_make(path, &(Error){0});
    remove_tree(path);
    if (item->header.kind == ITEM_REMOVED)
        return true;
    if (item->header.kind == ITEM_LINK)
        return symlink(copy_bytes(store->arena, item->bytes, item->header.value), path) == 0;
    return file_write(path, item->bytes, item->header.value, &(Error){0}) &&
           chmod(path, item->header.mode) == 0;
}

// The inputs come first, so nothing is restored before all of them have been compared.
bool store_fetch(const Store *store)
{
    size_t size;
    uint64_t checksum;
    const char *bytes = file_read(store->arena, entry_path(store), ENTRY_LIMIT, &size, &(Error){0});
    if (!bytes || size < sizeof checksum)
        return false;
    size -= sizeof checksum;
    memcpy(&checksum, bytes + size, sizeof checksum);
    if (checksum != hash_bytes(store->key, bytes, size))
        return false;
    for (const char *at = bytes; at < bytes + size;) {
        Item item = take_item(&at);
        bool listed = item.header.kind == ITEM_LISTED_INPUT;
        if (item.header.kind == ITEM_INPUT || listed) {
            if (path_state(store->work, item.path, listed) != item.header.value)
                return false;
        } else if (item.header.kind == ITEM_SEARCH) {
            if (search_path_state(store->arena, item.path) != item.header.value)
                return false;
        } else if (!restore(store, &item)) {
            return false;
        }
    }
    utimensat(AT_FDCWD, entry_path(store), NULL, 0);
    return true;
}

static void add_item(Text *entry, const Item *item)
{
    text_add_bytes(entry, &item->header, sizeof item->header);
    text_add_bytes(entry, item->path, strlen(item->path) + 1);
    if (has_bytes(&item->header))
        text_add_bytes(entry, item->bytes, item->header.value);
}

static bool mentions(const char *bytes, size_t size, const char *text)
{
    size_t length = strlen(text);
    for (const char *at = bytes; (at = memchr(at, *text, size - (size_t)(at - bytes))); at++)
        if ((size_t)(bytes + size - at) >= length && memcmp(at, text, length) == 0)
            return true;
    return false;
}

// One that holds the path of a file in this cell's folder would be wrong in another cell's.
static bool add_product(const Store *store, const char *name, Text *entry)
{
    const char *path = path_join(store->arena, store->work, name);
    Item item = {.header.kind = ITEM_REMOVED, .path = name, .bytes = ""};
    struct stat status;
    size_t size = 0;
    if (lstat(path, &status) != 0) {
        item.header.kind = ITEM_REMOVED;
    } else if (S_ISDIR(status.st_mode)) {
        item.header.kind = ITEM_FOLDER;
    } else if (S_ISLNK(status.st_mode)) {
        item.header.kind = ITEM_LINK;
        item.bytes = path_read_link(store->arena, path);
        size = item.bytes ? strlen(item.bytes) : 0;
    } else if (S_ISREG(status.st_mode)) {
        item.header = (ItemHeader){ITEM_FILE, .mode = status.st_mode & 0777};
        item.bytes = file_read(store->arena, path, ENTRY_LIMIT, &size, &(Error){0});
    } else {
        return false;
    }
    if (!item.bytes || mentions(item.bytes, size, format(store->arena, "%s/", store->work)))
        return false;
    item.header.value = size;
    add_item(entry, &item);
    return entry->size < ENTRY_LIMIT;
}

// A folder that was renamed into place has files whose own paths the build never touched.
static bool has_unknown_contents(const Store *store, const Strings *products, const char *name)
{
    Strings names = folder_list(store->arena, path_join(store->arena, store->work, name));
    for (size_t i = 0; i < names.count; i++)
        if (!strings_have(products, path_join(store->arena, name, names.items[i])))
            return true;
    return false;
}

// A cache that cannot be written costs only time, so none of its errors is reported.
void store_keep(const Store *store, const Footprint *footprint, const Strings *products)
{
    Text entry = {.arena = store->arena};
    for (EACH(const Input, input, footprint->inputs, footprint->input_count))
        add_item(&entry, &(Item){{input->listed ? ITEM_LISTED_INPUT : ITEM_INPUT, 0, input->state},
                                 .path = input->path});
    Text made = {.arena = store->arena};
    for (size_t i = 0; i < products->count; i++)
        if (has_unknown_contents(store, products, products->items[i]) ||
            !add_product(store, products->items[i], &made))
            return;
    Strings names = search_path_names(footprint);
    if (mentions(text_string(&made), made.size, text_or(getenv("PATH"), "PATH")))
        strings_add_once(&names, WHOLE_SEARCH_PATH);
    for (EACH(const char *, name, names.items, names.count))
        add_item(&entry,
                 &(Item){{ITEM_SEARCH, 0, search_path_state(store->arena, *name)}, .path = *name});
    text_add_bytes(&entry, text_string(&made), made.size);
    uint64_t checksum = hash_bytes(store->key, entry.bytes, entry.size);
    text_add_bytes(&entry, &checksum, sizeof checksum);
    // The checksum makes it safe to do without a sync.
    const char *draft = format(store->arena, "%s.%ld", entry_path(store), (long)getpid());
    Error unreported;
    if (!folder_make(store->folder, &unreported))
        return;
    if (!file_write(draft, entry.bytes, entry.size, &unreported) ||
        rename(draft, entry_path(store)) != 0)
        unlink(draft);
    file_append(path_join(store->arena, store->folder, grown_mark), "");
}

static double seconds_of(struct timespec time)
{
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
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
