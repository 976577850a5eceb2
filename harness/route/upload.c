#include "route/upload.h"

#include "base/folder.h"
#include "base/json.h"
#include "base/path.h"

#include <fcntl.h>
#include <stdint.h>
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

// The same sum as the agent's, which has no library to use.
static uint32_t add_to_sum(uint32_t sum, const char *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        sum = (sum ^ (unsigned char)bytes[i]) * 16777619U;
    return sum;
}

static const char *describe(Arena *arena, const char *path, const char *link_target)
{
    uint32_t sum = 2166136261U;
    struct stat status = {0};
    if (link_target)
        return format(arena, "l 777 %08x ",
                      (unsigned)add_to_sum(sum, link_target, strlen(link_target)));
    FILE *file = stat(path, &status) == 0 ? fopen(path, "rb") : NULL;
    char chunk[65536];
    for (size_t got; file && (got = fread(chunk, 1, sizeof chunk, file));)
        sum = add_to_sum(sum, chunk, got);
    if (file)
        fclose(file);
    return format(arena, "f %03o %08x ", (unsigned)status.st_mode & 0777, (unsigned)sum);
}

static bool stays_behind(const char *name)
{
    static const char *const names[] = {".git", ".hg", ".svn", ".deps", "autom4te.cache"};
    for (size_t i = 0; i < COUNT(names); i++)
        if (equal(name, names[i]))
            return true;
    // Archives go along: on AIX they hold the shared libraries.
    return ends_with(name, ".o") || ends_with(name, ".lo");
}

// `present` maps what the host has to its description; what is still wanted is taken out of it.
static void upload_changes(Channel *channel, const char *local, const char *remote, json_t *present)
{
    Arena scratch = {0};
    Strings names = folder_list(&scratch, local);
    for (size_t i = 0; i < names.count; i++) {
        const char *from = path_join(&scratch, local, names.items[i]);
        const char *to = path_join(&scratch, remote, names.items[i]);
        const char *target = path_read_link(&scratch, from),
                   *there = json_get_text(present, to, "");
        // An absolute link would lead nowhere on the host.
        if (target && *target == '/' && is_file(from))
            target = NULL;
        // Reading a device or a pipe might never end.
        if (stays_behind(names.items[i]) || (!target && !is_file(from) && !is_folder(from)))
            continue;
        bool folder = !target && is_folder(from);
        const char *here = folder ? "d" : describe(&scratch, from, target);
        if (*there && *there != *here)
            channel_send_text(channel, FRAME_REMOVE, to);
        if (!starts_with(there, here) && target)
            upload_link(channel, target, to);
        else if (!starts_with(there, here))
            upload_entry(channel, from, to);
        json_object_del(present, to);
        if (folder)
            upload_changes(channel, from, to, present);
    }
    arena_free(&scratch);
}

bool upload_tree(Channel *channel, const char *local, const char *remote, Error *error)
{
    Arena scratch = {0};
    Strings entries = {.arena = &scratch};
    json_t *present = json_object(), *value;
    const char *path;
    channel_send_text(channel, FRAME_LIST, remote);
    bool good = channel_sync(channel, &entries, error);
    for (size_t i = 0; i < entries.count; i++)
        if (strlen(entries.items[i]) > PATH_IN_ENTRY)
            json_object_set_new_nocheck(present, entries.items[i] + PATH_IN_ENTRY,
                                        json_stringn_nocheck(entries.items[i], PATH_IN_ENTRY));
    if (good) {
        upload_changes(channel, local, remote, present);
        json_object_foreach(present, path, value) channel_send_text(channel, FRAME_REMOVE, path);
    }
    json_decref(present);
    arena_free(&scratch);
    if (!good)
        return false;
    return channel_sync(channel, NULL, error);
}
