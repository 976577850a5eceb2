#include "route/mirror.h"

#include "base/file.h"
#include "base/folder.h"
#include "base/hash.h"
#include "base/path.h"
#include "base/process.h"
#include "route/escaping_links.h"
#include "route/upload.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { RECORD_LIMIT = 256 << 20, PULLED_FILE_LIMIT = 100000 };

// What the host has of the work folder. It is on disk, under a lock, because each call is a
// process of its own, and the calls in a pipeline run at once.
typedef struct {
    Arena *arena;
    const Workspace *workspace;
    const Paths *paths;
    Channel *channel;
    json_t *stamps; // by path
    int lock;
    double pulled_bytes;
    Strings escapes; // the links that led out of it before the host sent any; unset until it does
    Error *error;
} Record;

static const char *stamp_of(Arena *arena, const char *path)
{
    struct stat status;
    if (lstat(path, &status) != 0)
        return "";
    if (S_ISDIR(status.st_mode))
        return "folder";
    return format(arena, "%jx %jx %jx.%lx", (uintmax_t)status.st_ino, (uintmax_t)status.st_size,
                  (uintmax_t)status.st_ctime, status.st_ctim.tv_nsec);
}

static bool is_as_recorded(const Record *record, const char *path)
{
    return equal(stamp_of(record->arena, path), json_get_text(record->stamps, path, ""));
}

static void record_stamp(Record *record, const char *path)
{
    json_object_set_new_nocheck(record->stamps, path, json_string(stamp_of(record->arena, path)));
}

static bool record_open(Record *record)
{
    record->stamps = json_object();
    record->lock =
        file_lock(format(record->arena, "%s.lock", record->workspace->mirror), 3600, record->error);
    if (record->lock < 0)
        return false;
    size_t size = 0;
    Error problem;
    const char *at =
        file_read(record->arena, record->workspace->mirror, RECORD_LIMIT, &size, &problem);
    // The first call finds no record, as the host has nothing yet.
    if (!at && problem.kind == ERROR_MISSING_FILE)
        return true;
    if (!at) {
        *record->error = problem;
        return false;
    }
    for (const char *end = at + size; at < end;) {
        const char *stamp = at + strlen(at) + 1;
        json_object_set_new_nocheck(record->stamps, at, json_string(stamp < end ? stamp : ""));
        at = stamp < end ? stamp + strlen(stamp) + 1 : end;
    }
    return true;
}

static bool record_close(Record *record, bool good)
{
    Text text = {.arena = record->arena};
    const char *path;
    json_t *stamp;
    json_object_foreach(record->stamps, path, stamp)
        text_format(&text, "%s%c%s%c", path, 0, json_string_value(stamp), 0);
    if (good)
        good = file_write(record->workspace->mirror, text.bytes, text.size, record->error);
    json_decref(record->stamps);
    close_descriptor(&record->lock);
    return good;
}

static void push_work_entry(Record *record, const char *path, bool with_contents)
{
    const char *target = with_contents ? path_read_link(record->arena, path) : NULL;
    const char *there = paths_there(record->paths, path);
    if (!is_as_recorded(record, path)) {
        if (json_object_get(record->stamps, path) &&
            (target || is_folder(path) || equal(json_get_text(record->stamps, path, ""), "folder")))
            channel_send_text(record->channel, FRAME_REMOVE, there);
        record_stamp(record, path);
        if (target && (*target != '/' || path_below(target, record->workspace->work)))
            upload_link(record->channel,
                        *target == '/' ? paths_there(record->paths, target) : target, there);
        else
            upload_entry(record->channel, path, there);
    }
    Strings names = with_contents && !target ? folder_list(record->arena, path) : (Strings){0};
    for (size_t i = 0; i < names.count; i++)
        push_work_entry(record, path_join(record->arena, path, names.items[i]), true);
}

static void push_removals(Record *record)
{
    const char *path;
    json_t *stamp;
    void *next;
    json_object_foreach_safe(record->stamps, next, path, stamp) if (!path_exists(path))
    {
        channel_send_text(record->channel, FRAME_REMOVE, paths_there(record->paths, path));
        json_object_del(record->stamps, path);
    }
}

bool mirror_push(Channel *channel, const Workspace *workspace, Paths *paths, Error *error)
{
    Arena *arena = paths->arena;
    Record record = {arena, workspace, paths, channel, .error = error};
    Strings marks = {.arena = arena};
    if (!record_open(&record) || !paths_close_over(paths, error))
        return record_close(&record, false);
    push_removals(&record);
    push_work_entry(&record, workspace->work, *workspace->source);
    for (size_t i = 0; i < paths->named.count; i++) {
        const char *path = paths->named.items[i];
        const char *mark = channel_mark(arena, workspace->state.link,
                                        format(arena, "%s %s", stamp_of(arena, path), path));
        if (path_below(path, workspace->work)) {
            push_work_entry(&record, path, false);
        } else if (!path_exists(mark)) {
            upload_entry(channel, path, paths_there(paths, path));
            strings_add(&marks, mark);
        }
    }
    // Another call may rely on these files as soon as they are recorded.
    bool good = channel_sync(channel, NULL, error);
    for (size_t i = 0; i < marks.count && good; i++)
        file_append(marks.items[i], "");
    return record_close(&record, good);
}

// The path here for the host's `there`, with its folders made. NULL if it, or a link on the way
// to it, would lead out of the work folder.
static const char *safe_path(Record *record, const char *there)
{
    if (strlen(there) >= PATH_MAX)
        return NULL;
    const char *path = record->workspace->work,
               *below = path_below(there, paths_there(record->paths, path));
    Strings names = split(record->arena, below, "/");
    for (size_t i = 0; i < names.count; i++) {
        if (equal(names.items[i], "..") || equal(names.items[i], ".") ||
            (i && path_read_link(record->arena, path)))
            return NULL;
        if (i && mkdir(path, 0777) == 0)
            record_stamp(record, path);
        path = path_join(record->arena, path, names.items[i]);
    }
    return names.count ? path : NULL;
}

static bool receive_data(Record *record, int file)
{
    const Frame *frame = &record->channel->frame;
    double limit = workspace_limits(record->workspace).folder;
    while (channel_receive(record->channel, -1, record->error)) {
        if (frame->type != FRAME_DATA)
            return true;
        record->pulled_bytes += (double)frame->size;
        if (record->pulled_bytes > limit)
            return fail(record->error,
                        "the host sent back more files than the folder-limit allows");
        if (!write_all(file, frame->data, frame->size))
            return fail(record->error, "cannot store a file from the host: %s", strerror(errno));
    }
    return false;
}

// Replaced only if it differs, since the script may hold it open, as in `%run a > out`.
static bool pull_file(Record *record, const char *path, mode_t mode)
{
    const char *draft = format(record->arena, "%s.part", record->workspace->mirror);
    int file = open(draft, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    if (file < 0) {
        error_set(record->error, "%s: %s", draft, strerror(errno));
        unlink(draft);
        return false;
    }
    bool good = receive_data(record, file);
    close_descriptor(&file);
    if (good && is_as_recorded(record, path)) {
        if (path_read_link(record->arena, path) || hash_file(0, path) != hash_file(0, draft)) {
            remove_tree(path);
            good = file_move(draft, path, record->error);
        }
        chmod(path, (mode & 0777) | 0600);
        record_stamp(record, path);
    }
    unlink(draft);
    return good;
}

// A harmless-looking link may lead out through one that the case made itself, or may make an
// earlier one do so.
static void remove_new_escapes(const Record *record)
{
    Strings escapes = escaping_links(record->arena, record->workspace->work);
    for (size_t i = 0; i < escapes.count; i++)
        if (!strings_have(&record->escapes, escapes.items[i]))
            unlink(escapes.items[i]);
}

// A link that points out of the folder would let a later RUN line write through it.
static void pull_link(Record *record, const char *path, const char *target)
{
    if (!record->escapes.arena)
        record->escapes = escaping_links(record->arena, record->workspace->work);
    const char *folder = path_real(record->arena, path_folder(record->arena, path));
    if (!folder ||
        strings_have(&record->escapes, path_join(record->arena, folder, path_name(path))))
        return;
    const char *work = paths_there(record->paths, record->workspace->work);
    if (path_below(target, work))
        target += strlen(record->paths->mirror);
    else if (*target == '/')
        return;
    if (strstr(target, "..") || !is_as_recorded(record, path))
        return;
    unlink(path);
    if (symlink(target, path) == 0)
        record_stamp(record, path);
}

static bool pull_one(Record *record)
{
    const Frame *frame = &record->channel->frame;
    const char *there = frame->data;
    if (frame->type == FRAME_FILE)
        there += strcspn(there, "/");
    if (frame->type == FRAME_SYMLINK && strlen(there) < frame->size)
        there += strlen(there) + 1;
    const char *path = safe_path(record, there);
    if (!path)
        return fail(record->error, "the host sent a file from outside the cell's folder");
    if (frame->type == FRAME_FILE)
        return pull_file(record, path, (mode_t)strtol(frame->data, NULL, 8));
    if (frame->type == FRAME_SYMLINK)
        pull_link(record, path, frame->data);
    else if (frame->type == FRAME_FOLDER && mkdir(path, 0777) == 0)
        record_stamp(record, path);
    else if (frame->type == FRAME_REMOVE && is_as_recorded(record, path))
        remove(path);
    return true;
}

// The first frame is in the channel already.
static bool pull_all(Record *record)
{
    for (int count = 0; record->channel->frame.type != FRAME_ENDING; count++) {
        if (count >= PULLED_FILE_LIMIT)
            return fail(record->error, "the host sent back over %d files", count);
        if (!pull_one(record))
            return false;
        if (!channel_receive(record->channel, -1, record->error))
            return false;
    }
    return true;
}

bool mirror_pull(Channel *channel, const Workspace *workspace, const Paths *paths, Error *error)
{
    if (!channel_receive(channel, -1, error))
        return false;
    if (channel->frame.type == FRAME_ENDING)
        return true;
    Record record = {paths->arena, workspace, paths, channel, .error = error};
    bool good = record_open(&record);
    if (good)
        good = pull_all(&record);
    if (record.escapes.arena)
        remove_new_escapes(&record);
    return record_close(&record, good);
}
