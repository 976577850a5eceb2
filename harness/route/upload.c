#include "route/upload.h"

#include "base/json.h"
#include "base/path.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { PATH_IN_ENTRY = 15 }; // "KIND MODE SUM PATH"

void upload_entry(Channel *channel, const char *local, const char *remote)
{
    struct stat status;
    if (stat(local, &status) != 0)
        return;
    if (S_ISDIR(status.st_mode))
        channel_send_text(channel, FRAME_FOLDER, remote);
    int file = S_ISREG(status.st_mode) ? open(local, O_RDONLY | O_CLOEXEC) : -1;
    if (file < 0)
        return;
    char chunk[FRAME_PAYLOAD];
    snprintf(chunk, sizeof chunk, "%o %ld %s", (unsigned)status.st_mode & 0777,
             (long)status.st_mtime, remote);
    channel_send_text(channel, FRAME_FILE, chunk);
    for (ssize_t got; (got = read(file, chunk, sizeof chunk)) > 0;)
        channel_send(channel, FRAME_DATA, chunk, (size_t)got);
    channel_send_text(channel, FRAME_FILE_END, "");
    close(file);
}

void upload_link(Channel *channel, const char *target, const char *remote)
{
    char data[FRAME_PAYLOAD];
    int size = snprintf(data, sizeof data, "%s%c%s", target, 0, remote);
    if (size > 0 && size < FRAME_PAYLOAD)
        channel_send(channel, FRAME_SYMLINK, data, (size_t)size);
}

// `present` maps what the host has to its description. This comes before any link is made, since a
// removal would follow a link that had taken a folder's place.
static void remove_unwanted(Channel *channel, const Manifest *tree, const char *remote,
                            json_t *present)
{
    Arena scratch = {0};
    json_t *unwanted = json_copy(present), *value;
    const char *path;
    for (EACH(const ManifestEntry, entry, tree->entries, tree->count)) {
        path = path_join(&scratch, remote, entry->name);
        if (*json_get_text(present, path, "") == *entry->description)
            json_object_del(unwanted, path);
    }
    json_object_foreach(unwanted, path, value) channel_send_text(channel, FRAME_REMOVE, path);
    json_decref(unwanted);
    arena_free(&scratch);
}

static void upload_changes(Channel *channel, const Manifest *tree, const char *remote,
                           json_t *present)
{
    Arena scratch = {0};
    for (EACH(const ManifestEntry, entry, tree->entries, tree->count)) {
        const char *to = path_join(&scratch, remote, entry->name);
        if (starts_with(json_get_text(present, to, ""), entry->description))
            continue;
        if (entry->link_target)
            upload_link(channel, entry->link_target, to);
        else
            upload_entry(channel, path_join(&scratch, tree->root, entry->name), to);
    }
    arena_free(&scratch);
}

bool upload_tree(Channel *channel, const Manifest *tree, const char *remote, Error *error)
{
    Arena scratch = {0};
    Strings entries = {.arena = &scratch};
    json_t *present = json_object();
    channel_send_text(channel, FRAME_LIST, remote);
    bool good = channel_sync(channel, &entries, error);
    for (size_t i = 0; i < entries.count; i++)
        if (strlen(entries.items[i]) > PATH_IN_ENTRY)
            json_object_set_new_nocheck(present, entries.items[i] + PATH_IN_ENTRY,
                                        json_stringn_nocheck(entries.items[i], PATH_IN_ENTRY));
    if (good) {
        channel_send_text(channel, FRAME_FOLDER, remote);
        remove_unwanted(channel, tree, remote, present);
        upload_changes(channel, tree, remote, present);
    }
    json_decref(present);
    arena_free(&scratch);
    if (!good)
        return false;
    return channel_sync(channel, NULL, error);
}
